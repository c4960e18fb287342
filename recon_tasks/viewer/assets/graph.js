// Read the graph. A node is its number in a walk of the tree of folders, files and definitions,
// so all that lies inside a node follows it. Nodes without a file come after the tree.

import { range } from "./collections.js";
import { blocks, data } from "./data.js";

export const ROOT = 0;
export const nodeCount = data.nodes.name.length;

const parents = new Int32Array(data.nodes.up);
const ends = new Int32Array(nodeCount);
for (let node = 0; node < nodeCount; node++) {
  parents[node] = parents[node] ? node - parents[node] : -1;
  ends[node] = node + 1;
}
for (let node = nodeCount - 1; node > ROOT; node--) {
  if (parents[node] >= 0) ends[parents[node]] = Math.max(ends[parents[node]], ends[node]);
}

export const nameOf = (node) => data.nodes.name[node];
export const kindOf = (node) => data.nodeKinds[data.nodes.kind[node]];
export const lineOf = (node) => data.nodes.line[node];
export const parentOf = (node) => parents[node];
export const detailsOf = (node) => data.details[node] ?? {};
export const purposeOf = (node) =>
  (data.purposes[node] ?? blocks.texts?.docstring[node].split(/\n\s*\n|(?<=\.)\s/)[0] ?? "").replace(
    /(:\w+:)?`+/g,
    "",
  );
export const hasFlag = (node, flag) => (data.nodes.flags[node] & data.flags[flag]) !== 0;
export const isTest = (node) => hasFlag(node, "test");
export const isFolder = (node) => kindOf(node) === "package";
export const isFile = (node) => kindOf(node) === "module" || kindOf(node) === "document";
export const isInTree = (node) => node < ends[ROOT];
export const holds = (outer, node) => outer <= node && node < ends[outer];
export const endOf = (node) => ends[node];
export const hasChildren = (node) => ends[node] > node + 1;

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

export function countIn(node, test) {
  let count = 0;
  for (let inner = node; inner < ends[node]; inner++) if (test(inner)) count++;
  return count;
}

export function idOf(node) {
  const parent = parents[node];
  if (data.nodes.id[node] || parent < 0) return data.nodes.id[node];
  if (isFolder(node)) return `${idOf(parent)}${nameOf(node)}/`;
  return `${idOf(parent)}${isFile(parent) ? "::" : "."}${nameOf(node)}`;
}

export function qualnameOf(node) {
  if (isFolder(node)) return idOf(node);
  return data.nodes.qualname[node] || `${qualnameOf(parents[node])}.${nameOf(node)}`;
}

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
  placeless ??= new Map(range(ends[ROOT], nodeCount).map((node) => [idOf(node), node]));
  return inFile ?? placeless.get(id) ?? -1;
}

// An edge is its number too. Edges are sorted by source; a second order by target is made here.
const edgeCount = data.edges.kind.length;
const sources = new Int32Array(edgeCount);
const targets = new Int32Array(data.edges.target);
const firstOut = new Int32Array(nodeCount + 1);
const firstIn = new Int32Array(nodeCount + 1);
const byTarget = new Int32Array(edgeCount);
for (let edge = 0; edge < edgeCount; edge++) firstIn[targets[edge] + 1]++;
for (let node = 0; node < nodeCount; node++) {
  firstOut[node + 1] = firstOut[node] + data.edges.count[node];
  firstIn[node + 1] += firstIn[node];
  sources.fill(node, firstOut[node], firstOut[node + 1]);
}
const nextIn = firstIn.slice();
for (let edge = 0; edge < edgeCount; edge++) byTarget[nextIn[targets[edge]]++] = edge;

export const sourceOf = (edge) => sources[edge];
export const targetOf = (edge) => targets[edge];
export const edgeKindOf = (edge) => data.edgeKinds[data.edges.kind[edge]];
export const edgeLineOf = (edge) => blocks.texts.edgeLines[edge];
export const isLoose = (edge) => data.edges.loose[edge] === 1;

export const edgesTo = (node) => Array.from(byTarget.subarray(firstIn[node], firstIn[node + 1]));
export const edgesFromAllOf = (node) => range(firstOut[node], firstOut[ends[node]]);
export const edgesToAllOf = (node) =>
  Array.from(byTarget.subarray(firstIn[node], firstIn[ends[node]]));
export const useCountOf = (node) => firstIn[ends[node]] - firstIn[node];

const detailed = Object.keys(data.details).map(Number).filter(isInTree);
export const endpoints = detailed.filter((node) => kindOf(node) === "endpoint");
export const entities = detailed.filter((node) => detailsOf(node).entity);
