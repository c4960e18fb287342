// With `--since`: which nodes changed, which the changes reach, and what holds either.

import { data } from "./data.js";
import { detailsOf, isInTree, nodeWithId, parentOf } from "./graph.js";

export const changes = data.changes;

const marks = new Map();
for (const [mark, nodes] of changes
  ? [
      ["added", changes.added],
      ["changed", [...changes.changed, ...bereft()]],
      ["removed", changes.removed],
      ["reached", changes.reached],
    ]
  : []) {
  const marked = nodes.filter((node) => !marks.has(node));
  for (const node of marked) marks.set(node, mark);
  for (const node of marked) {
    for (let outer = parentOf(node); outer > 0 && !marks.has(outer); outer = parentOf(outer)) {
      marks.set(outer, mark === "reached" ? mark : "changed");
    }
  }
}

/** For each removed node its file, or the nearest folder if that is gone too. */
function bereft() {
  const nearest = (path) => {
    const node = nodeWithId(path);
    return node >= 0 && isInTree(node) ? node : nearest(path.replace(/[^/]*\/?$/, ""));
  };
  const paths = new Set(changes.removed.map((node) => detailsOf(node).package));
  return Array.from(paths, nearest).filter((node) => node > 0);
}

/** "added", "changed", "removed", "reached" or undefined. */
export const markOf = (node) => marks.get(node);

/** The mark of a group of nodes, or "" if it has none. */
export function markAmong(nodes) {
  const found = new Set(nodes.map(markOf));
  if (found.size === 1) return [...found][0] ?? "";
  if (found.has("added") || found.has("changed")) return "changed";
  return found.has("reached") ? "reached" : "";
}
