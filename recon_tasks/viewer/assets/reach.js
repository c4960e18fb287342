// What a change reaches. Which steps there are, and which are certain or lead on, was decided by
// the code of `recon impact` (see steps.py); this only walks them.
// A step is `{ node, distance, previous, via, certain }`.

import { withMembers } from "./calls.js";
import { groupedBy, sortedBy } from "./collections.js";
import { blocks } from "./data.js";
import { detailsOf, kindOf } from "./graph.js";
import { rowsOf } from "./rows.js";

const [PASSED, GOES_ON] = [0, 2]; // what a step of a trail is to the walk

/** A map from each node that a change to `node` reaches to its step, nearest first. */
export function reach(node) {
  const starts = withMembers(node).map((it) => ({
    node: it,
    distance: 0,
    via: "changed",
    certain: true,
  }));
  const ofFields = starts.flatMap((it) => stepsOfTrail(blocks.reach.trails[it.node] ?? []));
  const onward = [...starts, ...ofFields.filter((it) => it.goesOn)];
  const ends = ofFields.filter((it) => !it.goesOn);
  const found = new Map([...walk(onward, ends, false), ...walk(onward, ends, true)]);
  for (const step of nearestFirst(ends)) {
    if (!found.has(step.node) || step.certain > found.get(step.node).certain) {
      found.set(step.node, step);
    }
  }
  return byNode(nearestFirst([...found.values()]));
}

/** The same for the changes of `--since`, which were walked when the page was made. */
export const reachOfChanges = () => byNode(stepsOfTrail(blocks.reach.changes));

/** Breadth first. A step that is listed but leads no further joins `ends`. */
function walk(starts, ends, onlyCertain) {
  const { rows, first, vias } = blocks.reach;
  const [hopsOf, taken, found] = [rowsOf(rows), new Set(), new Map()];
  const levels = groupedBy(starts, (it) => it.distance);
  for (let distance = 0; levels.size; distance++) {
    const next = levels.get(distance + 1) ?? [];
    for (const step of levels.get(distance) ?? []) {
      if (found.has(step.node) || (onlyCertain && !step.certain)) continue;
      if (vias[step.via]?.goesOn === false) {
        ends.push(step);
        continue;
      }
      found.set(step.node, step);
      const row = distance ? step.node : (first[step.node] ?? step.node);
      for (const { node, via } of hopsOf(row, taken)) {
        if (!found.has(node)) next.push(stepTo(step, node, vias[via].name, vias[via].certain));
      }
    }
    levels.delete(distance);
    if (next.length) levels.set(distance + 1, next);
  }
  return found;
}

function stepTo(previous, node, via, certain = true) {
  const distance = previous.distance + 1;
  return { node, distance, previous, via, certain: certain && previous.certain };
}

function stepsOfTrail(values) {
  const steps = [];
  for (let at = 0; at < values.length; at += 6) {
    const [node, back, via, distance, certain, role] = values.slice(at, at + 6);
    const previous = back ? steps.at(-back) : undefined;
    steps.push({ node, distance, previous, via, certain: !!certain, role });
    steps.at(-1).goesOn = role === GOES_ON;
  }
  return steps.filter((it) => it.role !== PASSED);
}

const nearestFirst = (steps) => steps.toSorted((a, b) => a.distance - b.distance);
const byNode = (steps) => new Map(steps.map((it) => [it.node, it]));

/** The lists of `recon impact`, each with the certain steps first. */
export function listsOf(found) {
  const ranked = (steps) => sortedBy(steps, (it) => [!it.certain, it.distance]);
  const steps = ranked(found.values());
  const beyond = (table, via, origin) =>
    ranked(
      steps.flatMap((step) =>
        (table[step.node] ?? []).map((it) => {
          const node = origin(step) + it;
          return node === step.node ? step : stepTo(step, node, via);
        }),
      ),
    );
  const tests = new Map();
  for (const step of beyond(blocks.reach.tests, "contains", (it) => it.node)) {
    if (!tests.has(step.node)) tests.set(step.node, step);
  }
  const isEndpoint = ({ node }) => kindOf(node) === "endpoint";
  const isEntity = ({ node }) => detailsOf(node).entity;
  return {
    symbols: steps.filter(
      (it) => it.distance && !isEndpoint(it) && !isEntity(it) && !tests.has(it.node),
    ),
    endpoints: steps.filter(isEndpoint),
    entities: steps.filter(isEntity),
    pages: beyond(blocks.reach.pages, "shows", () => 0),
    tests: [...tests.values()],
  };
}

/** The steps from what changed to this one. */
export function chainTo(step) {
  const chain = [];
  for (; step; step = step.previous) chain.push(step);
  return chain.reverse();
}
