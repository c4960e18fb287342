// Cards in bands, top to bottom, with a few arrows at rest and all of a card's own on demand.

import { groupedBy, sortedBy } from "./collections.js";
import { element, shape } from "./dom.js";
import { unfolding } from "./parts.js";
import { middleX, uprightArrow, wired } from "./wires.js";

const LANE = 7; // half the gap between two cards

/**
 * A band is `{ title, nodes, shown, render }`, and a link `{ from, to, weight, tone }`. `resting`
 * links are drawn until a card is pointed at or has the focus; then `linksOf(node)` are.
 */
export function bandDiagram(bands, resting, linksOf) {
  let lit = null;
  const diagram = wired("div.bands", bands.filter((it) => it.nodes.length).map(band), draw);
  const light = (target) => {
    const node = target?.closest?.("[data-node]")?.dataset.node;
    const next = node === undefined ? null : Number(node);
    if (next === lit) return;
    lit = next;
    diagram.dispatchEvent(new Event("redraw"));
  };
  for (const type of ["pointerover", "focusin"]) {
    diagram.addEventListener(type, (event) => light(event.target));
  }
  for (const type of ["pointerleave", "focusout"]) diagram.addEventListener(type, () => light());
  return diagram;

  function draw(boxOf) {
    const all = [...diagram.querySelectorAll("[data-node]")];
    const cards = new Map(all.map((it) => [Number(it.dataset.node), it]));
    const links = (lit === null ? resting : linksOf(lit)).filter(
      ({ from, to }) => cards.has(from) && cards.has(to),
    );
    const linked = new Set([lit, ...links.flatMap(({ from, to }) => [from, to])]);
    const boxes = new Map([...cards].map(([node, it]) => [node, boxOf(it)]));
    const rows = [...groupedBy(boxes.values(), (box) => box.top).values()];
    const arrows = links.map((link) => arrowOf(link, boxes));
    for (const [node, it] of cards) it.classList.toggle("dim", lit !== null && !linked.has(node));
    spread(arrows.flatMap(({ start, end }) => [start, end]));
    return arrows.map(({ link, start, end, pointsDown }) => {
      const tone = link.tone ?? (link.from === lit ? "out" : link.to === lit ? "in" : "rest");
      return shape(`path.${tone}${pointsDown || link.tone ? "" : ".against"}`, {
        d: uprightArrow(route(start, end, rows)),
        "stroke-width": Math.min(1.2 + Math.log10(Math.ceil(link.weight ?? 1)) * 0.7, 3),
      });
    });
  }
}

function band({ title, nodes, shown, render }) {
  const count = nodes.length > shown + 1 ? shown : nodes.length;
  const room = count <= 3 ? ".wide" : count === 4 ? ".roomy" : "";
  const cards = element(`div.cards${room}`, {}, unfolding(nodes, shown, render));
  return element("section.band", {}, element("h2", {}, title), cards);
}

function arrowOf(link, boxes) {
  const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
  const pointsDown = to.top >= from.bottom;
  const pointsUp = to.bottom <= from.top;
  const port = (node, box, y, other) => ({ side: `${node} ${y}`, box, y, toward: middleX(other) });
  const start = port(link.from, from, pointsUp ? from.top : from.bottom, to);
  const end = port(link.to, to, pointsDown ? to.top : to.bottom, from);
  return { link, start, end, pointsDown };
}

/** The points of an arrow. It goes round the cards on its way: behind one, it would seem to end. */
function route(start, end, rows) {
  const [top, bottom] = [Math.min(start.y, end.y), Math.max(start.y, end.y)];
  const between = rows.filter(([box]) => box.top > top && box.bottom < bottom);
  if (start.y > end.y) between.reverse();
  const keepRight = start.y > end.y ? 2 : -2;
  const points = [[start.x, start.y]];
  for (const row of between) {
    const [last] = points.at(-1);
    const wanted = (last + end.x) / 2;
    const isFree = (x) => row.every((box) => x < box.left - 4 || x > box.right + 4);
    const lanes = row.flatMap((box) => [box.left - LANE + keepRight, box.right + LANE + keepRight]);
    const [nearest] = sortedBy(lanes, (lane) => [Math.abs(lane - wanted)]);
    const x = [end.x, last].find(isFree) ?? nearest;
    const [enter, leave] = start.y < end.y ? ["top", "bottom"] : ["bottom", "top"];
    points.push([x, row[0][enter]], [x, row[0][leave]]);
  }
  return [...points, [end.x, end.y]];
}

/** Give each arrow its own place on a card's side, in the order of where it goes. */
function spread(ports) {
  for (const side of groupedBy(ports, (port) => port.side).values()) {
    const gap = Math.min(14, (side[0].box.width - 24) / side.length);
    sortedBy(side, (port) => [port.toward]).forEach((port, at) => {
      port.x = middleX(port.box) + (at - (side.length - 1) / 2) * gap;
    });
  }
}
