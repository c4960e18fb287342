// What a change reaches: the walk of `trace/reach.py`, which a test holds it to. Rules that need
// more than edges are applied there, and arrive as `data.rules` and a flag.

import { data } from "./data.js";
import {
  edgeKindOf,
  edgesFrom,
  edgesTo,
  hasFlag,
  kindOf,
  nameOf,
  parentOf,
  sourceOf,
  targetOf,
} from "./graph.js";

/** A map from each node reached, nearest first, to `{ node, distance, previous, via }`. */
export function reach(origins) {
  const steps = new Map(origins.map((node) => [node, { node, distance: 0, via: "changed" }]));
  const dispatched = new Set();
  for (const previous of steps.values()) {
    for (const [node, via] of leads(previous, dispatched)) {
      if (steps.has(node)) continue;
      steps.set(node, { node, distance: previous.distance + 1, previous, via });
    }
  }
  return steps;
}

/** The steps from what changed to this one. */
export function chainTo(step) {
  const chain = [];
  for (; step; step = step.previous) chain.push(step);
  return chain.reverse();
}

function* leads({ node, distance }, dispatched) {
  yield* data.rules.heldBy[node] ?? [];
  for (const edge of edgesTo(node)) {
    const kind = edgeKindOf(edge);
    if (!distance || !data.rules.firstStepOnly.includes(kind)) yield [sourceOf(edge), kind];
  }
  const isDispatched = kindOf(node) === "method" && !hasFlag(node, "is_constructor");
  for (const base of isDispatched ? overridden(node, dispatched) : []) {
    for (const edge of edgesTo(base)) {
      const source = sourceOf(edge);
      const isSuperCall =
        nameOf(source) === nameOf(base) && [...overridden(source, new Set())].includes(base);
      if (data.rules.uses.includes(edgeKindOf(edge)) && !isSuperCall) yield [source, "dispatch"];
    }
  }
  if (hasFlag(node, "stands_for_parent")) yield [parentOf(node), "member"];
}

function* overridden(node, seen) {
  for (const edge of edgesFrom(node)) {
    const base = targetOf(edge);
    if (edgeKindOf(edge) === "overrides" && !seen.has(base)) {
      seen.add(base);
      yield base;
      yield* overridden(base, seen);
    }
  }
}
