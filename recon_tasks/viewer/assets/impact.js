// What a change reaches: a tree of the most telling paths, then the lists of `recon impact`.

import { bandDiagram } from "./bands.js";
import { counted, groupedBy, sortedBy } from "./collections.js";
import { element } from "./dom.js";
import { isTest } from "./graph.js";
import { labelOf, shortHomeOf, shortNameOf, wordsFor } from "./labels.js";
import { breakable, card, empty, figures, listing, row, unreadNote } from "./parts.js";
import { chainTo, listsOf, nearestFirst, reach } from "./reach.js";

const TREE_WIDTH = 4;
const TREE_DEPTH = 12;
const LISTS = {
  endpoints: ["endpoint"],
  pages: ["page"],
  entities: ["entity", "entities"],
  tests: ["test"],
  symbols: ["other symbol"],
};

export function impactView(node) {
  return reachView(reach(node), () => node);
}

/** `originOf` gives the node that stands, in the top band, for one that changed. */
export function reachView(steps, originOf) {
  const lists = listsOf(steps);
  if (!Object.values(lists).some((it) => it.length)) {
    return [empty("No edge that recon can prove carries this change further."), unreadNote()];
  }
  const reached = steps.concat(lists.pages).filter((step) => step.distance);
  const code = reached.filter(({ node }) => !isTest(node));
  const drawn = busiestFirst(nearestFirst(code.length ? code : reached));
  const served = lists.endpoints.filter((it) => it.distance && !isTest(it.node));
  const telling = [...lists.pages, ...farthest(pastRequests(code)), ...served, ...drawn];
  const list = ([name, [noun, plural = `${noun}s`]]) =>
    listing(plural, lists[name], pathRow, 8, name);
  return [
    figures(Object.entries(LISTS).map(([name, nouns]) => [lists[name].length, ...nouns])),
    drawn.length && tree(drawn, chosen(telling), originOf),
    element("div.lists", {}, Object.entries(LISTS).map(list)),
    unreadNote(),
  ];
}

/** The steps that lie beyond an HTTP request. */
function pastRequests(steps) {
  const past = new Set();
  for (const step of steps) if (step.via === "requests" || past.has(step.previous)) past.add(step);
  return [...past];
}

/** By how much of the reach passes through each step. `steps` are nearest first. */
function busiestFirst(steps) {
  const loads = new Map();
  const loadOf = (step) => loads.get(step) ?? 1;
  for (const step of steps.toReversed())
    loads.set(step.previous, loadOf(step.previous) + loadOf(step));
  return steps.toSorted((a, b) => loadOf(b) - loadOf(a));
}

function farthest(steps) {
  const passed = new Set(steps.map((step) => step.previous));
  return steps.filter((step) => !passed.has(step));
}

/** As many whole paths as fit the tree, taken in order. It has one step for each node. */
function chosen(candidates) {
  const steps = new Map();
  const widths = [];
  for (const candidate of candidates) {
    if (candidate.distance > TREE_DEPTH || widths[candidate.distance] === TREE_WIDTH) continue;
    const way = chainTo(candidate).filter((step) => step.distance);
    if (way.some((it) => steps.has(it.node) && steps.get(it.node).distance !== it.distance))
      continue;
    const added = way.filter((step) => !steps.has(step.node));
    if (added.some((step) => widths[step.distance] === TREE_WIDTH)) continue;
    for (const step of added) {
      steps.set(step.node, step);
      widths[step.distance] = (widths[step.distance] ?? 0) + 1;
    }
  }
  return steps;
}

function tree(candidates, shown, originOf) {
  const steps = new Map();
  for (const step of [...candidates, ...shown.values()]) steps.set(step.node, step);
  const above = ({ previous }) => (previous.distance ? previous.node : originOf(previous.node));
  const linkTo = (step) => ({
    from: above(step),
    to: step.node,
    tone: step.certain ? "out" : "out.unsure",
  });
  const render = (node) => {
    const { via, previous } = steps.get(node) ?? {};
    const text = previous && breakable(`${wordsFor(via)[0]} ${shortNameOf(previous.node)}`);
    return card(node, { text, note: shortHomeOf(node) });
  };

  const paths = [...shown.values()];
  let nodes = [...new Set(paths.filter((step) => step.distance === 1).map(above))];
  const origin = (node) => card(node, { note: shortHomeOf(node) });
  const bands = [{ title: "Change", nodes, shown: nodes.length, render: origin }];
  const deepest = Math.max(...paths.map((step) => step.distance));
  const levels = groupedBy(steps.values(), (step) => Math.min(step.distance, deepest + 1));
  for (const [distance, level] of sortedBy(levels, ([distance]) => [distance])) {
    // Under their parents and in their order, no two arrows cross.
    const first = sortedBy(
      level.filter((it) => shown.has(it.node)),
      (it) => [nodes.indexOf(above(it))],
    );
    nodes = [...first, ...level.filter((it) => !shown.has(it.node))].map((step) => step.node);
    const title = distance > deepest ? "Further" : counted(distance, "step");
    bands.push({ title, nodes, shown: first.length, render });
  }
  const resting = paths.map(linkTo);
  const pathTo = (node) => chainTo(steps.get(node)).slice(1).map(linkTo);
  const linksOf = (node) => [...pathTo(node), ...resting.filter(({ from }) => from === node)];
  return bandDiagram(bands, resting, linksOf);
}

function pathRow(step) {
  const path = chainTo(step)
    .slice(0, -1)
    .map(({ node }) => labelOf(node))
    .join(" → ");
  const link = row(step.node, { note: shortHomeOf(step.node), tag: !step.certain && "may" });
  return element("div.path", {}, link, path && element("p", {}, path));
}
