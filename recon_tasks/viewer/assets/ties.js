// What a node is tied to, at its own scale: folders for a folder, files for a file, else symbols.

import { callsOf } from "./calls.js";
import { sortedBy } from "./collections.js";
import { blocks } from "./data.js";
import {
  INCOMING,
  OUTGOING,
  detailsOf,
  edgeKindOf,
  endOf,
  fileOf,
  holds,
  isFolder,
  isInTree,
  isTest,
  joinsFiles,
  parentOf,
  useCountOf,
} from "./graph.js";
import { lineOfHop } from "./rows.js";

export const isOfSymbols = (node) => !isInTree(node) || fileOf(node) !== node;

let lastTies = {};

/**
 * A node's `incoming` and `outgoing` edges, and its `callers` and `callees`, most telling first.
 * A tie is `{ node, kind, count, place }`. One of edges stands for all of one kind between the two
 * nodes or their members. The panel and the neighbours both ask, so the last answer is kept.
 */
export function tiesOf(node) {
  if (lastTies.node === node) return lastTies;
  const [incoming, outgoing] = [INCOMING, OUTGOING].map((it) => edgeTies(node, it));
  const [callers, callees] = ["callers", "callees"].map((way) =>
    sortedBy(callsOf(node, way), (tie) => [remoteness(tie.node), tie.kind === "dispatch"]),
  );
  return (lastTies = { node, incoming, outgoing, callers, callees });
}

/** For an incoming tie or a caller, its line in the other node's file. */
export const lineOfTie = (tie) => lineOfHop(blocks.calls.callers, tie.place);

function edgeTies(node, { first, edgeAt, far }) {
  const [isSymbol, byKind, ties] = [isOfSymbols(node), new Map(), []];
  for (let place = first[node], end = first[endOf(node)]; place < end; place++) {
    const edge = edgeAt(place);
    if (!(isSymbol || joinsFiles(edge)) || holds(node, far[edge])) continue;
    const kind = edgeKindOf(edge);
    const peer = isSymbol ? far[edge] : peerOf(node, far[edge]);
    if (!byKind.has(kind)) byKind.set(kind, new Map());
    const known = byKind.get(kind);
    if (!known.has(peer)) {
      ties.push({ node: peer, kind, count: 0, place: ~edge });
      known.set(peer, ties.at(-1));
    }
    known.get(peer).count++;
  }
  return sortedBy(ties, (tie) => [
    remoteness(tie.node),
    tie.kind === "uses",
    -tie.count,
    -useCountOf(tie.node),
  ]);
}

/** For a folder, the outermost thing that holds `other` but not the folder. */
function peerOf(node, other) {
  let peer = fileOf(other);
  while (isFolder(node) && parentOf(peer) >= 0 && !holds(parentOf(peer), node)) {
    peer = parentOf(peer);
  }
  return peer;
}

export const byRemoteness = (ties) => sortedBy(ties, (tie) => [remoteness(tie.node)]);

function remoteness(node) {
  if (isInTree(node)) return isTest(node) ? 1 : 0;
  return detailsOf(node).origin === "stdlib" ? 3 : 2;
}
