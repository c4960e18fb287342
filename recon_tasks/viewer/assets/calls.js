// The answers of `recon callers` and `recon callees`, from the hops that their code gave.

import { blocks } from "./data.js";
import { isFolder, isInTree, kindOf, subtreeOf } from "./graph.js";
import { rowsOf } from "./rows.js";

/** A node and all that is defined inside it; for a library, all that is used of it. */
export function withMembers(node) {
  if (!isInTree(node)) return [node, ...(blocks.calls.members[node] ?? [])];
  if (!isFolder(node)) return subtreeOf(node);
  return subtreeOf(node)
    .filter((it) => kindOf(it) === "module")
    .flatMap(subtreeOf);
}

/** One `{ node, via, line }` for each neighbour. `way` is "callers" or "callees". */
export function callsOf(node, way) {
  const block = blocks.calls[way];
  const isWhole = isFolder(node) || block.wholes.includes(kindOf(node));
  const actors = isWhole ? withMembers(node) : [node];
  const own = new Set(actors.length > 1 ? actors : []); // but recursion makes a caller
  const [hopsOf, taken, found] = [rowsOf(block), new Set(), new Map()];
  for (const actor of actors) {
    for (const hop of hopsOf(actor, taken)) {
      if (!own.has(hop.node) && !found.has(hop.node)) found.set(hop.node, hop);
    }
  }
  return [...found.values()];
}
