// A node between what leads to it and what it leads to, grouped by where those are.

import { figure, groupedBy } from "./collections.js";
import { element, shape } from "./dom.js";
import { detailsOf, fileOf, isInTree, purposeOf } from "./graph.js";
import { homeOf, sizeOf, wordsFor } from "./labels.js";
import { card, row, unfolding } from "./parts.js";
import { byRemoteness, isOfSymbols, tiesOf } from "./ties.js";
import { levelArrow, middleY, wired } from "./wires.js";

const GROUPS_SHOWN = 6;
const ROWS_SHOWN = 4;

export function neighboursView(node) {
  const ties = tiesOf(node);
  const withCalls = (others, way) => {
    const calls = isOfSymbols(node) ? ties[way] : [];
    const listed = new Set(calls.map((it) => it.node));
    return byRemoteness([...calls, ...others.filter((it) => !listed.has(it.node))]);
  };
  const [incoming, outgoing] = [
    withCalls(ties.incoming, "callers"),
    withCalls(ties.outgoing, "callees"),
  ];
  const centre = card(node, { text: purposeOf(node), note: sizeOf(node) || homeOf(node) });
  centre.classList.add("centre");
  const left = side("Used by", incoming, "Nothing that recon can prove leads here.");
  const right = side("Depends on", outgoing, "It leads to nothing that recon can prove.");
  return wired("div.neighbours", [left, element("div.side", {}, centre), right], (boxOf) => {
    const hub = boxOf(centre);
    const groupsIn = (column) => [...column.querySelectorAll(".group")].map(boxOf);
    const fan = (at, all) => middleY(hub) + (at - (all.length - 1) / 2) * (28 / all.length);
    return [
      ...groupsIn(left).map((box) =>
        shape("path.in", { d: levelArrow([box.right, middleY(box)], [hub.left, middleY(hub)]) }),
      ),
      ...groupsIn(right).map((box, at, all) =>
        shape("path.out", { d: levelArrow([hub.right, fan(at, all)], [box.left, middleY(box)]) }),
      ),
    ];
  });
}

const noteFor = (kind) => wordsFor(kind)[+["dispatch", "constructs"].includes(kind)];

function side(title, allTies, none) {
  const named = new Set(allTies.filter(({ kind }) => kind !== "uses").map(({ node }) => node));
  const ties = allTies.filter(({ node, kind }) => kind !== "uses" || !named.has(node));
  const home = ({ node }) =>
    !isInTree(node) && detailsOf(node).origin === "stdlib" ? "standard library" : homeOf(node);
  const tieRow = ({ node, kind, count }) => {
    const times = count > 1 && fileOf(node) === node ? ` ×${figure(count)}` : "";
    return row(node, { note: noteFor(kind) + times, view: "neighbours" });
  };
  const group = ([name, members]) =>
    element(
      "div.group",
      {},
      element("h3", { title: name }, element("bdi", {}, name)),
      unfolding(members, ROWS_SHOWN, tieRow),
    );
  return element(
    "section.side",
    {},
    element("h2", {}, title, element("span.count", {}, figure(ties.length))),
    unfolding([...groupedBy(ties, home)], GROUPS_SHOWN, group),
    !ties.length && element("p.none", {}, none),
  );
}
