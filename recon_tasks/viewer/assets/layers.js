// Put nodes in layers, so that links point down. A link is `{ from, to, weight }`.

import { groupedBy, sortedBy } from "./collections.js";

/** The layers from the top. Each node lies one above the highest that it depends on. */
export function layered(nodes, links) {
  const outgoing = groupedBy(links, (link) => link.from);
  const heights = new Map();
  for (const node of bottomUp(nodes, links)) {
    // A target without a height yet closes a cycle: that link will point up.
    const below = (outgoing.get(node) ?? []).map((link) => heights.get(link.to) ?? -1);
    heights.set(node, Math.max(-1, ...below) + 1);
  }
  const layers = groupedBy(nodes, (node) => heights.get(node));
  return sortedBy(layers, ([height]) => [-height]).map(([, layer]) => layer);
}

/** An order in which little weight points forward: Eades, Lin and Smyth's greedy heuristic. */
function bottomUp(nodes, links) {
  const left = new Map(nodes.map((node) => [node, { node, out: 0, in: 0, links: [] }]));
  const weigh = (link, sign) => {
    if (left.has(link.from)) left.get(link.from).out += sign * link.weight;
    if (left.has(link.to)) left.get(link.to).in += sign * link.weight;
  };
  for (const link of links) {
    weigh(link, 1);
    for (const end of [link.from, link.to]) left.get(end).links.push(link);
  }
  const bottom = [];
  const top = [];
  const take = (state, list) => {
    list.push(state.node);
    left.delete(state.node);
    for (const link of state.links) weigh(link, -1);
  };
  while (left.size) {
    const before = left.size;
    let best;
    for (const state of left.values()) {
      if (!state.out) take(state, bottom);
      else if (!state.in) take(state, top);
      else if (!best || state.out / state.in > best.out / best.in) best = state;
    }
    if (left.size === before) take(best, top);
  }
  return [...bottom, ...top.reverse()];
}

/** Reorder each layer so that nodes lie near those they are linked to, and few links cross. */
export function untangled(layers, links) {
  const pairs = links.flatMap(({ from, to }) => [
    [from, to],
    [to, from],
  ]);
  const near = groupedBy(pairs, ([node]) => node);
  const places = new Map();
  const place = (layer) => layer.forEach((node, at) => places.set(node, (at + 0.5) / layer.length));
  const pull = (node) => {
    const others = (near.get(node) ?? []).flatMap(([, other]) => places.get(other) ?? []);
    return others.reduce((sum, it) => sum + it, places.get(node)) / (others.length + 1);
  };
  layers.forEach(place);
  for (let round = 0; round < 4; round++) {
    layers = layers.map((layer) => {
      const sorted = sortedBy(layer, (node) => [pull(node)]);
      place(sorted);
      return sorted;
    });
  }
  return layers;
}
