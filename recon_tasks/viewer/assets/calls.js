// The answers of `recon callers` and `recon callees`, from the hops that their code gave.

import { blocks } from "./data.js";
import { endOf, isFolder, isInTree, kindOf, nodeCount, ofKind, subtreeOf } from "./graph.js";
import { readerOf } from "./rows.js";

/** A node and all that is defined inside it; for a library, all that is used of it. */
export function withMembers(node) {
  if (!isInTree(node)) return [node, ...(blocks.calls.members(node) ?? [])];
  if (!isFolder(node)) return subtreeOf(node);
  const found = [];
  for (const module of ofKind("module", node)) {
    for (let inner = module; inner < endOf(module); inner++) found.push(inner);
  }
  return found;
}

/** One `{ node, kind, place }` for each neighbour. `way` is "callers" or "callees". */
export function callsOf(node, way) {
  const table = blocks.calls[way];
  const isWhole = isFolder(node) || table.wholes.includes(kindOf(node));
  const actors = isWhole ? withMembers(node) : [node];
  const [seen, found] = [new Uint8Array(nodeCount), []];
  if (actors.length > 1) for (const it of actors) seen[it] = 1; // but recursion makes a caller
  const read = readerOf(table, (end, via, place) => {
    if (!seen[end]) found.push({ node: end, kind: via.key, place });
    seen[end] = 1;
  });
  actors.forEach((it) => read(it));
  return found;
}
