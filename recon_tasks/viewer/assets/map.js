// The contents of a folder, file or class, in layers by what depends on what.

import { bandDiagram } from "./bands.js";
import { groupedBy, sortedBy } from "./collections.js";
import { blocks, data } from "./data.js";
import { element } from "./dom.js";
import {
  OUTGOING,
  ROOT,
  ancestorsOf,
  childrenOf,
  endOf,
  hasAny,
  holds,
  isFile,
  isFolder,
  isLoose,
  isTest,
  joinsFiles,
  kindOf,
  nodeCount,
  purposeOf,
  sourceOf,
  subtreeOf,
  useCountOf,
} from "./graph.js";
import { labelIn, sizeOf } from "./labels.js";
import { layered, untangled } from "./layers.js";
import { markAmong, markOf } from "./marks.js";
import { card, empty, key } from "./parts.js";

const ASIDE = [
  "unlinked",
  "fields",
  "variables",
  "tests",
  "examples",
  "benchmarks",
  "tooling",
  "docs",
];
const PROSE = ["package", "document", "section"];
const SHOWN_IN_BAND = 9;
const MOST_RESTING_LINKS = 32;
const LOOSE_WEIGHT = 1 / 8; // a deferred or type-only import is the first to give way in a cycle

export function mapView(outer) {
  const { nodes, arrange } = outer === ROOT ? projectPlan() : planOf(outer);
  if (!nodes.length) return empty("There are no sources here that recon reads.");
  const owners = ownersAmong(nodes);
  const links = linksAmong(outer, owners);
  const { layers, aside } = arrange(links);
  const inner = within(layers.flat(), links);
  const ranked = layers.map(mostUsedFirst);
  const shown = untangled(
    ranked.map((layer) => layer.slice(0, SHOWN_IN_BAND)),
    inner,
  );

  const home = outer === ROOT ? sharedFolderOf(layers.flat()) : outer;
  const render = (node) => {
    const label = labelIn(node !== home && holds(home, node) ? home : outer, node);
    const isOwn = (it) => owners[it] === node;
    const note = sizeOf(node, isOwn);
    const mark = isFolder(node) ? folderMark(node, isOwn) : markOf(node);
    return card(node, { label, text: purposeOf(node) || signatureOf(node), note, mark });
  };
  const band = (title, nodes) => ({ title, nodes, shown: SHOWN_IN_BAND, render });
  const bands = [
    ...ranked.map((layer, at) =>
      band(`Layer ${layers.length - at - 1}`, [...shown[at], ...layer.slice(SHOWN_IN_BAND)]),
    ),
    ...sortedBy(aside, ([title]) => [ASIDE.indexOf(title)]).map(([title, nodes]) =>
      band(title === "unlinked" && !layers.length ? "code" : title, markedFirst(nodes)),
    ),
  ];
  const linksOf = (node) => links.filter(({ from, to }) => from === node || to === node);
  return [inner.length && legend(), bandDiagram(bands, backbone(shown, inner), linksOf)];
}

/** A folder's card does not stand for the folders inside it that have cards of their own. */
function folderMark(node, isOwn) {
  if (!markOf(node)) return "";
  const inside = subtreeOf(node);
  return inside.every(isOwn) ? markOf(node) : markAmong(inside.filter(isOwn).filter(isFile));
}

/** The packages and layers of `recon overview`, and whatever else lies outside them. */
function projectPlan() {
  const placed = [...data.layers.flat(), ...Object.keys(data.roles).map(Number)];
  const others = (node) => {
    if (placed.includes(node)) return [];
    const isOpen = node === ROOT || placed.some((inner) => holds(node, inner));
    return isOpen ? childrenOf(node).flatMap(others) : [opened(node)];
  };
  const nodes = [...placed, ...others(ROOT)];
  const rest = nodes.slice(data.layers.flat().length);
  const aside = groupedBy(rest, (node) => data.roles[node] ?? roleOf(ROOT, node));
  return { nodes, arrange: () => ({ layers: data.layers, aside }) };
}

/** A node's children, in layers if they are code and have links to each other. */
function planOf(outer) {
  const nodes = childrenOf(opened(outer)).map(opened);
  const arrange = (links) => {
    const inner = within(
      nodes.filter((node) => roleOf(outer, node) === "unlinked"),
      links,
    );
    const linked = new Set(inner.flatMap(({ from, to }) => [from, to]));
    return {
      layers: layered([...linked], inner),
      aside: groupedBy(
        nodes.filter((node) => !linked.has(node)),
        (node) => roleOf(outer, node),
      ),
    };
  };
  return { nodes, arrange };
}

/** The band for a node that is in no layer. */
function roleOf(outer, node) {
  if (!hasAny(node, (it) => !PROSE.includes(kindOf(it)))) return "docs";
  if (isTest(node) && !isTest(outer)) return "tests";
  if (kindOf(node) === "variable") return kindOf(outer) === "class" ? "fields" : "variables";
  return "unlinked";
}

/** A folder that holds only a folder stands for that one. */
function opened(node) {
  const children = isFolder(node) ? childrenOf(node) : [];
  return children.length === 1 && isFolder(children[0]) ? opened(children[0]) : node;
}

function signatureOf(node) {
  const signature = blocks.texts?.signature(node);
  return signature && element("span.note", {}, signature.replace(/^: /, ""));
}

/** The innermost folder that holds all of `nodes`: its path need not be on every card. */
function sharedFolderOf(nodes) {
  const folders = nodes.length > 1 ? [...ancestorsOf(nodes[0]), nodes[0]] : [ROOT];
  return folders.findLast((folder) => nodes.every((node) => holds(folder, node)));
}

function within(nodes, links) {
  const inside = new Set(nodes);
  return links.filter(({ from, to }) => inside.has(from) && inside.has(to));
}

const markedFirst = (nodes) => sortedBy(nodes, (node) => [!markOf(node)]);
const mostUsedFirst = (nodes) => markedFirst(sortedBy(nodes, (node) => [-useCountOf(node)]));

/** For every node of the graph, the innermost of `nodes` that holds it, or -1. */
function ownersAmong(nodes) {
  const owners = new Int32Array(nodeCount).fill(-1);
  for (const node of sortedBy(nodes, (it) => [it])) {
    owners.fill(node, node, endOf(node));
  }
  return owners;
}

/** The edges inside `outer`, counted by the owners of their ends. */
function linksAmong(outer, owners) {
  const links = new Map();
  const [isOfFiles, { first, far }] = [isFolder(outer), OUTGOING];
  for (let edge = first[outer], end = first[endOf(outer)]; edge < end; edge++) {
    if (isOfFiles && !joinsFiles(edge)) continue;
    const from = owners[sourceOf(edge)];
    const to = owners[far[edge]];
    if (from === to || from < 0 || to < 0) continue;
    const key = from * nodeCount + to;
    if (!links.has(key)) links.set(key, { from, to, weight: 0 });
    links.get(key).weight += isLoose(edge) ? LOOSE_WEIGHT : 1;
  }
  return [...links.values(), ...linksOfServices(outer, owners, links)];
}

/** One service calls another through a contract, so no edge joins their folders. */
function linksOfServices(outer, owners, known) {
  const ownerOf = (service) => owners[data.services[service].node] ?? -1;
  return (isFolder(outer) ? data.serviceCalls : [])
    .filter((call) => !call.kinds.includes("address"))
    .map((call) => ({ from: ownerOf(call.source), to: ownerOf(call.target), weight: 1 }))
    .filter(({ from, to }) => from >= 0 && to >= 0 && from !== to)
    .filter(({ from, to }) => !known.has(from * nodeCount + to));
}

/**
 * The downward links that no chain of others implies. If those would tangle, each card
 * keeps only its heaviest to the next layer.
 */
function backbone(layers, links) {
  const depths = new Map(layers.flatMap((layer, depth) => layer.map((node) => [node, depth])));
  const downward = links.filter(({ from, to }) => depths.get(from) < depths.get(to));
  const outgoing = groupedBy(downward, (link) => link.from);
  const below = new Map();
  const needed = [];
  for (const node of layers.flat().reverse()) {
    const own = outgoing.get(node) ?? [];
    const implied = new Set(own.flatMap(({ to }) => [...below.get(to)]));
    needed.push(...own.filter(({ to }) => !implied.has(to)));
    below.set(node, new Set([...implied, ...own.map(({ to }) => to)]));
  }
  if (needed.length <= MOST_RESTING_LINKS) return needed;
  const near = needed.filter(({ from, to }) => depths.get(to) === depths.get(from) + 1);
  const heaviest = groupedBy(
    sortedBy(near, (it) => [-it.weight]),
    (it) => it.from,
  );
  return Array.from(heaviest.values(), ([link]) => link).slice(0, MOST_RESTING_LINKS);
}

function legend() {
  return element(
    "p.legend",
    {},
    element("span", {}, "Each layer builds on those below. Point at a card for all its links:"),
    key("out", "depends on"),
    key("in", "used by"),
    key("against", "in a cycle"),
  );
}
