// What a change reaches: a tree of the most telling paths, then the ends that matter in lists.

import { bandDiagram } from "./bands.js";
import { counted, groupedBy, sortedBy } from "./collections.js";
import { element } from "./dom.js";
import { fileOf, hasFlag, isTest, kindOf, nameOf, subtreeOf } from "./graph.js";
import { RELATIONS, labelOf, shortHomeOf } from "./labels.js";
import { card, empty, figures, listing, row } from "./parts.js";
import { chainTo, reach } from "./reach.js";

const TREE_WIDTH = 4;
const TREE_DEPTH = 12;

export function impactView(node) {
  return reachView(reach(subtreeOf(node)), () => node);
}

/** `originOf` gives the node that stands, in the top band, for one that changed. */
export function reachView(steps, originOf) {
  const reached = [...steps.values()].filter((step) => step.distance);
  if (!reached.length) return empty("No edge that recon can prove carries this change further.");
  const code = reached.filter(({ node }) => !isTest(node));
  const served = code.filter(({ node }) => kindOf(node) === "endpoint");
  const clients = pastRequests(code);
  const tests = testsAmong(steps);
  const files = new Set(code.map(({ node }) => fileOf(node)));
  const drawn = busiestFirst(code.length ? code : reached);
  const telling = [...farthest(clients), ...served, ...drawn];
  return [
    figures([
      [code.length, "reached", "reached"],
      [files.size, "file"],
      [served.length, "endpoint"],
      [clients.length, "in client code", "in client code"],
      [tests.length, "test"],
    ]),
    tree(steps, drawn, chosen(telling), originOf),
    element(
      "div.lists",
      {},
      listing("Endpoints", served, pathRow),
      listing("Client code", clients, pathRow),
      listing("Tests", tests, pathRow),
    ),
  ];
}

/** The steps that lie beyond an HTTP request. */
function pastRequests(steps) {
  const past = new Set();
  for (const step of steps) if (step.via === "requests" || past.has(step.previous)) past.add(step);
  return [...past];
}

/** The tests that are reached, or whose class or file is. */
function testsAmong(steps) {
  const isCase = (node) =>
    hasFlag(node, "test_case") && !["class", "module"].includes(kindOf(node));
  const tests = new Map();
  for (const step of steps.values()) {
    for (const node of isTest(step.node) ? subtreeOf(step.node).filter(isCase) : []) {
      if (!tests.has(node)) tests.set(node, steps.get(node) ?? { node, previous: step });
    }
  }
  return [...tests.values()];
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

/** As many whole paths as fit the tree, taken in order. */
function chosen(candidates) {
  const steps = new Set();
  const widths = [];
  for (const candidate of candidates) {
    if (candidate.distance > TREE_DEPTH) continue;
    const added = chainTo(candidate).filter((step) => step.distance && !steps.has(step));
    if (added.some((step) => widths[step.distance] === TREE_WIDTH)) continue;
    for (const step of added) {
      steps.add(step);
      widths[step.distance] = (widths[step.distance] ?? 0) + 1;
    }
  }
  return steps;
}

function tree(steps, candidates, shown, originOf) {
  const above = ({ previous }) => (previous.distance ? previous.node : originOf(previous.node));
  const linkTo = (step) => ({ from: above(step), to: step.node, isPath: true });
  const render = (node) => {
    const { via, previous } = steps.get(node) ?? {};
    const text = previous && `${RELATIONS[via][0]} ${nameOf(previous.node)}`;
    return card(node, { text, note: shortHomeOf(node) });
  };

  let nodes = [...new Set([...shown].filter((step) => step.distance === 1).map(above))];
  const bands = [{ title: "Change", nodes, shown: nodes.length, render }];
  const deepest = Math.max(...Array.from(shown, (step) => step.distance));
  const levels = groupedBy(new Set([...shown, ...candidates]), (step) =>
    Math.min(step.distance, deepest + 1),
  );
  for (const [distance, level] of sortedBy(levels, ([distance]) => [distance])) {
    // Under their parents and in their order, no two arrows cross.
    const first = sortedBy(
      level.filter((it) => shown.has(it)),
      (it) => [nodes.indexOf(above(it))],
    );
    nodes = [...first, ...level.filter((it) => !shown.has(it))].map((step) => step.node);
    const title = distance > deepest ? "Further" : counted(distance, "step");
    bands.push({ title, nodes, shown: first.length, render });
  }
  const resting = [...shown].map(linkTo);
  const pathTo = (node) => chainTo(steps.get(node)).slice(1).map(linkTo);
  const linksOf = (node) => [...pathTo(node), ...resting.filter(({ from }) => from === node)];
  return bandDiagram(bands, resting, linksOf);
}

function pathRow(step) {
  const path = chainTo(step)
    .slice(0, -1)
    .map(({ node }) => labelOf(node))
    .join(" → ");
  const link = row(step.node, { note: shortHomeOf(step.node) });
  return element("div.path", {}, link, element("p", {}, path));
}
