// Read the tables of hops that rows.py packs.

import { totalsOf } from "./data.js";
import { eachEdgeFrom, eachEdgeTo, edgeKindOf, edgeLineOf, lineOf } from "./graph.js";

const firstHops = new Map();

/**
 * A function that calls `visit(end, via, place)` for each hop in a node's row. `via` is an item of
 * the table's `vias`. It takes a shared row only once, so make one for each walk.
 */
export function readerOf(table, visit) {
  if (!firstHops.has(table)) firstHops.set(table, totalsOf(table.count));
  const { vias, along, end, via } = table;
  const [firsts, taken] = [firstHops.get(table), new Set()];
  const named = new Map(vias.map((it) => [it.key, it]));
  const shared = named.get("shared");
  const eachEdge = !along.includes(1) ? () => {} : table.backwards ? eachEdgeTo : eachEdgeFrom;
  const onEdge = (edge, far) => along[edge] && visit(far, named.get(edgeKindOf(edge)), ~edge);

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
    eachEdge(node, node + 1, onEdge);
    readRow(node);
  };
}

/** The line of the hop at a `place`, in a table that has lines. */
export function lineOfHop(table, place) {
  return place < 0 ? edgeLineOf(~place) : lineOf(table.end[place]) + table.line[place];
}
