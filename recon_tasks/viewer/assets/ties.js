// What a node is tied to, at its own scale: folders for a folder, files for a file, else symbols.

import { callsOf } from "./calls.js";
import { groupedBy, sortedBy } from "./collections.js";
import {
  ancestorsOf,
  detailsOf,
  edgeKindOf,
  edgeLineOf,
  edgesFromAllOf,
  edgesToAllOf,
  fileOf,
  holds,
  isFolder,
  isInTree,
  isTest,
  sourceOf,
  targetOf,
  useCountOf,
} from "./graph.js";
import { joinsFiles } from "./map.js";

export const isOfSymbols = (node) => !isInTree(node) || fileOf(node) !== node;

/**
 * The ties that lead into a node and out of it, most telling first. A tie is
 * `{ node, kind, count, line }`, for the edges of one kind between the two nodes or their members.
 */
export function tiesOf(node) {
  const isSymbol = isOfSymbols(node);
  const gather = (edges, farEnd) => {
    const outside = edges.filter((it) => !holds(node, farEnd(it)) && (isSymbol || joinsFiles(it)));
    const peer = (edge) => (isSymbol ? farEnd(edge) : peerOf(node, farEnd(edge)));
    const groups = groupedBy(outside, (edge) => `${peer(edge)} ${edgeKindOf(edge)}`);
    const ties = Array.from(groups.values(), ([first, ...rest]) => ({
      node: peer(first),
      kind: edgeKindOf(first),
      count: rest.length + 1,
      line: edgeLineOf(first),
    }));
    return sortedBy(ties, (tie) => [
      remoteness(tie.node),
      tie.kind === "uses",
      -tie.count,
      -useCountOf(tie.node),
    ]);
  };
  return {
    incoming: gather(edgesToAllOf(node), sourceOf),
    outgoing: gather(edgesFromAllOf(node), targetOf),
  };
}

/** The answer of `recon callers` or `recon callees` as ties, most telling first. */
export function callTies(node, way) {
  const ties = callsOf(node, way).map(({ node, via, line }) => ({ node, kind: via, line }));
  return sortedBy(ties, (tie) => [remoteness(tie.node), tie.kind === "dispatch"]);
}

/** For a folder, the outermost thing that holds `other` but not the folder. */
function peerOf(node, other) {
  const file = fileOf(other);
  return (isFolder(node) && ancestorsOf(file).find((outer) => !holds(outer, node))) || file;
}

export const byRemoteness = (ties) => sortedBy(ties, (tie) => [remoteness(tie.node)]);

function remoteness(node) {
  if (isInTree(node)) return isTest(node) ? 1 : 0;
  return detailsOf(node).origin === "stdlib" ? 3 : 2;
}
