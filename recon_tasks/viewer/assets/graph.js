// Read the graph. A node is its number in a walk of the tree of folders, files and definitions,
// so all that lies inside a node follows it. Nodes without a file come after the tree.

import { range } from "./collections.js";
import { blocks, data, totalsOf } from "./data.js";

export const ROOT = 0;

const { kind: kindNumbers, flags: flagBits } = data.nodes;
const { test: TEST, component: COMPONENT, entity: ENTITY, generated: GENERATED } = data.flags;
const { nodeKinds, edgeKinds } = data;
export const nodeCount = kindNumbers.length;

/** Each node's parent or -1, and the first node that comes after all inside it. */
function treeFrom(up) {
  const [parents, ends] = [new Int32Array(nodeCount), new Int32Array(nodeCount)];
  for (let node = nodeCount - 1; node >= ROOT; node--) {
    parents[node] = up[node] ? node - up[node] : -1;
    ends[node] ||= node + 1;
    if (up[node]) ends[parents[node]] ||= ends[node];
  }
  return [parents, ends];
}

const [parents, ends] = treeFrom(data.nodes.up);
const NO_DETAILS = Object.freeze({});

export const nameOf = data.nodes.name;
export const kindOf = (node) => nodeKinds[kindNumbers[node]];
export const lineOf = (node) => data.nodes.line[node];
export const parentOf = (node) => parents[node];
export const detailsOf = (node) => data.details(node) ?? NO_DETAILS;
export const entityOf = (node) => blocks.texts.details(node)?.entity;
export const tagsOf = (node) => blocks.texts.tags(node).split(" ");
export const isTest = (node) => (flagBits[node] & TEST) !== 0;
export const isComponent = (node) => (flagBits[node] & COMPONENT) !== 0;
export const isGenerated = (node) => (flagBits[fileOf(node)] & GENERATED) !== 0;
export const isEntity = (node) => (flagBits[node] & ENTITY) !== 0;
export const isFolder = (node) => kindOf(node) === "package";
export const isFile = (node) => kindOf(node) === "module" || kindOf(node) === "document";
export const isInTree = (node) => node < ends[ROOT];
export const holds = (outer, node) => outer <= node && node < ends[outer];
export const endOf = (node) => ends[node];
export const hasChildren = (node) => ends[node] > node + 1;

export function purposeOf(node) {
  const sentence =
    data.purposes(node) ?? blocks.texts?.docstring(node).split(/\n\s*\n|(?<=\.)\s/)[0];
  return (sentence ?? "").replace(/(:\w+:)?`+/g, "");
}

/** A node, and all that lies inside it. */
export const subtreeOf = (node) => range(node, ends[node]);

export function childrenOf(node) {
  const children = [];
  for (let child = node + 1; child < ends[node]; child = ends[child]) children.push(child);
  return children;
}

/** From the root down to the node's parent. */
export function ancestorsOf(node) {
  return parents[node] < 0 ? [] : [...ancestorsOf(parents[node]), parents[node]];
}

/** The file that holds a node. A folder, or a node without a file, gives itself. */
export function fileOf(node) {
  while (parents[node] >= 0 && !isFolder(parents[node])) node = parents[node];
  return node;
}

/** The nodes of a kind inside `outer`, which may be one itself. */
export function ofKind(kind, outer = ROOT) {
  const [wanted, inside, found] = [
    nodeKinds.indexOf(kind),
    kindNumbers.subarray(0, ends[outer]),
    [],
  ];
  for (let at = outer; (at = inside.indexOf(wanted, at)) >= 0; at++) found.push(at);
  return found;
}

/** Whether a node, or any inside it, passes a test. */
export function hasAny(outer, test) {
  for (let node = outer; node < ends[outer]; node++) if (test(node)) return true;
  return false;
}

export function idOf(node) {
  const parent = parents[node];
  if (data.nodes.id(node) || parent < 0) return data.nodes.id(node);
  if (isFolder(node)) return `${idOf(parent)}${nameOf(node)}/`;
  return `${idOf(parent)}${isFile(parent) ? "::" : "."}${nameOf(node)}`;
}

export function qualnameOf(node) {
  if (isFolder(node)) return idOf(node);
  return data.nodes.qualname(node) || `${qualnameOf(parents[node])}.${nameOf(node)}`;
}

/** At least the nodes that have `part` in their name, and the files that have it in their path. */
export const nodesHolding = (part) => nameOf.holding(part).concat(data.nodes.id.holding(part));

let placeless;

/** The node with this id, or -1. */
export function nodeWithId(id) {
  const path = id.split("::")[0];
  const inPath = (child) => (isFolder(child) ? path.startsWith(idOf(child)) : path === idOf(child));
  let outer = ROOT;
  while (outer !== undefined && isFolder(outer) && idOf(outer) !== id) {
    outer = childrenOf(outer).find(inPath);
  }
  if (outer !== undefined && idOf(outer) === id) return outer;
  const inFile = outer === undefined ? undefined : subtreeOf(outer).find((it) => idOf(it) === id);
  if (inFile !== undefined) return inFile;
  placeless ??= new Map(range(ends[ROOT], nodeCount).map((node) => [idOf(node), node]));
  return placeless.get(id) ?? -1;
}

// An edge is its number too. Edges are sorted by source; a second order by target is made here.
const { target: targets, kind: edgeKindNumbers } = data.edges;
const joining = edgeKinds.map((kind) => kind === "imports" || kind === "requests");
const firstOut = totalsOf(data.edges.count);

function edgeOrders() {
  const [sources, byTarget] = [new Int32Array(targets.length), new Int32Array(targets.length)];
  const counts = new Int32Array(nodeCount);
  for (let edge = 0; edge < targets.length; edge++) counts[targets[edge]]++;
  const [firstIn, next] = [totalsOf(counts), totalsOf(counts)];
  for (let edge = 0, source = 0; edge < targets.length; edge++) {
    while (firstOut[source + 1] <= edge) source++;
    sources[edge] = source;
    byTarget[next[targets[edge]]++] = edge;
  }
  return [sources, byTarget, firstIn];
}

const [sources, byTarget, firstIn] = edgeOrders();

export const sourceOf = (edge) => sources[edge];
export const edgeKindOf = (edge) => edgeKinds[edgeKindNumbers[edge]];
export const edgeLineOf = (edge) => lineOf(sources[edge]) + blocks.texts.edgeLines[edge];
export const isLoose = (edge) => data.edges.loose[edge] === 1;
/** Whether an edge counts between folders and files. Calls only repeat what imports say. */
export const joinsFiles = (edge) => joining[edgeKindNumbers[edge]];
export const useCountOf = (node) => firstIn[ends[node]] - firstIn[node];

/**
 * The edges by one of their ends. Those of a node are at the places from `first[node]` up to
 * `first[node + 1]`, `edgeAt` gives the edge at a place, and `far` has each edge's other end.
 */
export const INCOMING = { first: firstIn, edgeAt: (place) => byTarget[place], far: sources };
export const OUTGOING = { first: firstOut, edgeAt: (place) => place, far: targets };

export const edgesTo = (node) => Array.from(byTarget.subarray(firstIn[node], firstIn[node + 1]));

export const endpoints = ofKind("endpoint");
export const entities = [];
for (let node = ROOT; node < ends[ROOT]; node++) if (flagBits[node] & ENTITY) entities.push(node);
