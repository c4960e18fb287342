// Read the tables of hops that rows.py packs.

import { data, totalsOf } from "./data.js";
import { INCOMING, OUTGOING, edgeLineOf, lineOf } from "./graph.js";

const firstHops = new Map();

/**
 * A function that calls `visit(end, via, place)` for each hop in a node's row. `via` is an item of
 * the table's `vias`. It takes a shared row only once, so make one for each walk.
 */
export function readerOf(table, visit) {
  if (!firstHops.has(table)) firstHops.set(table, totalsOf(table.count));
  const { vias, along, end, via } = table;
  const [firsts, taken] = [firstHops.get(table), new Set()];
  const named = (key) => vias.find((it) => it.key === key);
  const [shared, viaOfKind, kinds] = [named("shared"), data.edgeKinds.map(named), data.edges.kind];
  const { first, edgeAt, far } = table.backwards ? INCOMING : OUTGOING;
  const hasEdges = along.includes(1);

  function readRow(row) {
    for (let hop = firsts[row]; hop < firsts[row + 1]; hop++) {
      if (vias[via[hop]] !== shared) visit(end[hop], vias[via[hop]], hop);
      else if (!taken.has(end[hop])) {
        taken.add(end[hop]);
        readRow(end[hop]);
      }
    }
  }

  return (node) => {
    for (let place = first[node]; hasEdges && place < first[node + 1]; place++) {
      const edge = edgeAt(place);
      if (along[edge]) visit(far[edge], viaOfKind[kinds[edge]], ~edge);
    }
    readRow(node);
  };
}

/** The line of the hop at a `place`, in a table that has lines. */
export function lineOfHop(table, place) {
  return place < 0 ? edgeLineOf(~place) : lineOf(table.end[place]) + table.line[place];
}
