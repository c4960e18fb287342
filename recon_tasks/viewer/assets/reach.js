// What a change reaches. Which steps there are, and which are certain or lead on, was decided by
// the code of `recon impact` (see steps.py); this only walks them.
// A step is `{ node, distance, previous, via, certain }`.

import { withMembers } from "./calls.js";
import { blocks } from "./data.js";
import { isEntity, kindOf, nodeCount } from "./graph.js";
import { readerOf } from "./rows.js";

export const REACH_BLOCKS = ["calls", "reach", "joined", "tests"];

const [PASSED, GOES_ON] = [0, 2]; // what a step of a trail is to the walk

/** The step to each node that a change to `node` reaches, nearest first. */
export function reach(node) {
  const starts = withMembers(node).map((it) => stepAt(it, 0, undefined, "changed", true));
  const ofFields = starts.flatMap((it) => stepsOfTrail(blocks.reach.trails(it.node) ?? []));
  const onward = [...starts, ...ofFields.filter((it) => it.role === GOES_ON)];
  const ends = ofFields.filter((it) => it.role !== GOES_ON);
  const [any, certain] = [walk(onward, ends, false), walk(onward, ends, true)];
  const listed = nearestFirst(ends);
  // Each node gets its first certain step, or else its first.
  const steps = certain.concat(
    listed.filter((it) => it.certain),
    any,
    listed,
  );
  return nearestFirst(firstToEach(steps));
}

/** The same for the changes of `--since`, which were walked when the page was made. */
export const reachOfChanges = () => stepsOfTrail(blocks.reach.changes);

/** Breadth first. A step that is listed but leads no further joins `ends`. */
function walk(starts, ends, onlyCertain) {
  const [isFound, isWaiting, found] = [new Uint8Array(nodeCount), new Uint8Array(nodeCount), []];
  const levels = byDistance(starts.filter((it) => it.certain || !onlyCertain));
  let from;
  const visit = (node, via) => {
    if (isFound[node] || (onlyCertain && !via.certain)) return;
    if (!via.goesOn) ends.push(stepTo(from, node, via));
    else if (!isWaiting[node]) {
      isWaiting[node] = 1;
      (levels[from.distance + 1] ??= []).push(stepTo(from, node, via));
    }
  };
  const { first, later, hasFirst } = blocks.reach;
  const [readFirst, readLater, readJoined] = [first, later, blocks.joined].map((it) =>
    readerOf(it, visit),
  );
  for (let distance = 0; distance < levels.length; distance++) {
    for (from of levels[distance] ?? []) {
      if (isFound[from.node]) continue;
      isFound[from.node] = 1;
      found.push(from);
      (!distance && hasFirst[from.node] ? readFirst : readLater)(from.node);
      readJoined(from.node);
    }
  }
  return found;
}

function stepAt(node, distance, previous, via, certain) {
  return { node, distance, previous, via, certain };
}

function stepTo(previous, node, { name, certain }) {
  return stepAt(node, previous.distance + 1, previous, name, certain && previous.certain);
}

function stepsOfTrail(values) {
  const steps = [];
  for (let at = 0; at < values.length; at += 6) {
    const [node, back, via, distance, certain, role] = values.slice(at, at + 6);
    steps.push({
      node,
      distance,
      previous: back ? steps.at(-back) : undefined,
      via,
      certain: !!certain,
      role,
    });
  }
  return steps.filter((it) => it.role !== PASSED);
}

function byDistance(steps) {
  const levels = [];
  steps.forEach((step) => (levels[step.distance] ??= []).push(step));
  return levels;
}

export const nearestFirst = (steps) => [].concat(...byDistance(steps).filter(Boolean));

/** The first of `steps` to each node, which `isTaken` then marks. */
function firstToEach(steps, isTaken = new Uint8Array(nodeCount)) {
  return steps.filter(({ node }) => !isTaken[node] && (isTaken[node] = 1));
}

/** The certain steps first, and among those the nearest. */
function surestFirst(steps) {
  const near = nearestFirst(steps);
  return near.filter((it) => it.certain).concat(near.filter((it) => !it.certain));
}

/** One more step from each of `steps`, by a table. A node that leads to itself keeps its step. */
function beyond(steps, table) {
  const found = [];
  let from;
  const read = readerOf(table, (node, via) =>
    found.push(node === from.node ? from : stepTo(from, node, via)),
  );
  for (from of steps) read(from.node);
  return surestFirst(found);
}

/** The lists of `recon impact`. */
export function listsOf(found) {
  const steps = surestFirst(found);
  const isListed = new Uint8Array(nodeCount);
  const tests = firstToEach(beyond(steps, blocks.tests), isListed);
  const isEndpoint = ({ node }) => kindOf(node) === "endpoint";
  return {
    symbols: steps.filter(
      (it) => it.distance && !isEndpoint(it) && !isEntity(it.node) && !isListed[it.node],
    ),
    endpoints: steps.filter(isEndpoint),
    entities: steps.filter((it) => isEntity(it.node)),
    pages: beyond(steps, blocks.reach.pages),
    tests,
  };
}

/** The steps from what changed to this one. */
export function chainTo(step) {
  const chain = [];
  for (; step; step = step.previous) chain.push(step);
  return chain.reverse();
}
