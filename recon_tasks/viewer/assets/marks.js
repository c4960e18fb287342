// With `--since`: which nodes changed, which the changes reach, and what holds either.

import { data } from "./data.js";
import { detailsOf, isInTree, nodeWithId, parentOf } from "./graph.js";

export const changes = data.changes;

/** The steps of `recon impact --since`, in the form that `reach` gives. */
export const changeReach = new Map();
if (changes) {
  for (const node of [...changes.changed, ...changes.added, ...changes.removed]) {
    changeReach.set(node, { node, distance: 0, via: "changed" });
  }
  for (const [node, from, via] of changes.steps) {
    const previous = changeReach.get(from);
    changeReach.set(node, { node, distance: previous.distance + 1, previous, via });
  }
}

const marks = new Map();
for (const [mark, nodes] of [
  ["added", changes?.added ?? []],
  ["changed", changes ? [...changes.changed, ...bereftFiles()] : []],
  ["removed", changes?.removed ?? []],
  ["reached", changeReach.keys()],
]) {
  const marked = [...nodes].filter((node) => !marks.has(node));
  for (const node of marked) marks.set(node, mark);
  for (const node of marked) {
    for (let outer = parentOf(node); outer > 0 && !marks.has(outer); outer = parentOf(outer)) {
      marks.set(outer, mark === "reached" ? mark : "changed");
    }
  }
}

/** The files that are still there, but lost a definition. */
function bereftFiles() {
  const paths = new Set(changes.removed.map((node) => detailsOf(node).package));
  return Array.from(paths, nodeWithId).filter((node) => node > 0 && isInTree(node));
}

/** "added", "changed", "removed", "reached" or undefined. */
export const markOf = (node) => marks.get(node);

/** The mark of a group of nodes, or "" if it has none. */
export function markAmong(nodes) {
  const found = new Set(nodes.map(markOf));
  if (found.size === 1) return [...found][0] ?? "";
  return found.has("added") || found.has("changed")
    ? "changed"
    : found.has("reached")
      ? "reached"
      : "";
}
