// The entity-relation diagram: of the project, of one folder, or around one entity.

import { counted, figure, groupedBy, sortedBy } from "./collections.js";
import { blocks } from "./data.js";
import { element, shape } from "./dom.js";
import {
  ROOT,
  entities,
  entityOf,
  fileOf,
  idOf,
  isEntity,
  isTest,
  nodeWithId,
  parentOf,
} from "./graph.js";
import { labelOf } from "./labels.js";
import { layered, untangled } from "./layers.js";
import { markOf } from "./marks.js";
import { badge, breakable, heading, pill, unfolding } from "./parts.js";
import { addressOf } from "./routes.js";
import { across, middleY, wired } from "./wires.js";

const MOST_AT_ONCE = 80;
const MOST_IN_DIAGRAM = 24;
const FIELDS_SHOWN = 8;

/** The entities by folder, product code and the largest first. The root has all the product's. */
function entityGroups() {
  const folders = groupedBy(entities, (node) => parentOf(fileOf(node)));
  const groups = sortedBy(folders, ([, nodes]) => [nodes.every(isTest), -nodes.length]);
  const product = entities.filter((node) => !isTest(node));
  const hasAll = folders.has(ROOT) || (product.length > 0 && product.length <= MOST_AT_ONCE);
  const all = hasAll ? [[ROOT, product.length ? product : entities]] : [];
  return new Map([...all, ...groups.filter(([folder]) => folder !== ROOT)]);
}

export function entitiesView(node) {
  const groups = entityGroups();
  const isOne = isEntity(node);
  const current = isOne || groups.has(node) ? node : [...groups.keys()][0];
  const own = isOne ? [node] : groups.get(current);
  const links = relationsOf(own, isOne);
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const most = isOne ? Infinity : MOST_IN_DIAGRAM;
  const drawn = clusters([...linked], links).map((cluster) => cluster.slice(0, most));
  const inDiagram = new Set(drawn.flat());
  const rest = [...new Set([...own, ...linked])].filter((it) => !inDiagram.has(it));
  const lead = isOne
    ? `${labelOf(node)}, and those related to it`
    : `${counted(own.length, "data model")} in ${idOf(current) || "the product's code"}`;
  const chip = ([folder, nodes]) =>
    element(
      "a",
      { href: addressOf(folder, "entities"), "aria-current": folder === current && "page" },
      idOf(folder) || "All",
      element("span.count", {}, figure(nodes.length)),
    );
  return [
    heading("Entities", [
      `${lead}. `,
      element("span.of-wires", {}, "A fork marks the “many” end of a relation."),
    ]),
    element(
      "nav.folders",
      { "aria-label": "Folders" },
      unfolding([...groups], isOne ? 3 : 10, chip),
    ),
    drawn.map((cluster) => (isOne ? starDiagram(node, links) : entityDiagram(cluster, links))),
    drawn.length && rest.length && element("h2", {}, "Others"),
    element(
      "div.tables",
      {},
      unfolding(rest, 24, (it) => table(it, [])),
    ),
  ];
}

/** The relations that `nodes` declare, or that lead `alsoInto` them. relations.py pairs their ends. */
function relationsOf(nodes, alsoInto) {
  const own = new Set(nodes);
  return blocks.texts.relations
    .filter((it) => own.has(it.source) || (own.has(it.target) && (alsoInto || it.back)))
    .map(({ source, target, ...rest }) => ({ ...rest, from: source, to: target, weight: 1 }));
}

/** The sets of entities that relations join, largest first, each from its best linked outward. */
function clusters(nodes, links) {
  const pairs = links.flatMap(({ from, to }) => [
    [from, to],
    [to, from],
  ]);
  const near = groupedBy(pairs, ([node]) => node);
  const seen = new Set();
  const found = [];
  for (const start of sortedBy(nodes, (node) => [-near.get(node).length])) {
    if (seen.has(start)) continue;
    const cluster = new Set([start]);
    for (const node of cluster) {
      seen.add(node);
      for (const [, other] of near.get(node)) cluster.add(other);
    }
    found.push([...cluster]);
  }
  return sortedBy(found, (cluster) => [-cluster.length]);
}

/** One entity in the middle, and its relatives at both sides in the order of its rows. */
function starDiagram(node, links) {
  const ends = endsOf(links);
  const own = ends.filter((it) => it.node === node);
  const groups = groupedBy(
    sortedBy(own, (it) => [it.count === "many"]),
    (it) => it.other,
  );
  const others = [...groups.keys()].filter((it) => it !== node);
  const side = (parity) =>
    others
      .filter((_, at) => at % 2 === parity)
      .map((other) => table(other, ends, { isBrief: true }));
  const centre = table(node, [...groups.values()].flat(), { isCentre: true });
  const content = [side(1), [centre], side(0)].map(
    (it) => it.length && element("div.column", {}, it),
  );
  const draw = (boxOf) => links.map((link) => relationLine(link, [], boxOf));
  return element("div.scroller", {}, wired("div.relations.star", content, draw));
}

/** Both ends of each link. Each gets a row of its own, so that no two lines meet. */
function endsOf(links) {
  return links.flatMap((link) => {
    const [near, far] = link.multiplicity.split("_to_");
    link.ends = [
      { node: link.from, field: link.field, other: link.to, count: far },
      { node: link.to, field: link.back, other: link.from, count: near, through: link.field },
    ];
    return link.ends;
  });
}

function entityDiagram(nodes, allLinks) {
  const links = allLinks.filter(({ from, to }) => nodes.includes(from) && nodes.includes(to));
  const columns = layered(
    nodes,
    links.filter(({ from, to }) => from !== to),
  );
  const columnOf = (node) => columns.findIndex((column) => column.includes(node));
  // A relation that skips columns gets a gap in each to pass through, so it crosses no table.
  const routes = links.map((link) => {
    const [first, last] = [columnOf(link.from), columnOf(link.to)];
    const gaps = [];
    for (let at = first; Math.abs(last - at) > 1;) {
      at += Math.sign(last - first);
      gaps.push(element("div.gap"));
      columns[at].push(gaps.at(-1));
    }
    return { link, gaps, stops: [link.from, ...gaps, link.to] };
  });
  const hops = routes.flatMap(({ stops }) =>
    stops.slice(1).map((to, at) => ({ from: stops[at], to })),
  );
  const ordered = untangled(columns, hops);
  const heightOf = (node) => ordered[columnOf(node)].indexOf(node) / ordered[columnOf(node)].length;
  const ends = sortedBy(endsOf(links), (it) => [heightOf(it.other)]);
  const content = ordered.map((column) =>
    element(
      "div.column",
      {},
      column.map((it) => (it instanceof Element ? it : table(it, ends))),
    ),
  );
  const draw = (boxOf) => routes.map(({ link, gaps }) => relationLine(link, gaps, boxOf));
  return element("div.scroller", {}, wired("div.relations", content, draw));
}

function relationLine({ ends, multiplicity }, gaps, boxOf) {
  const [start, end] = ends.map((it) => boxOf(it.row));
  const out = end.left < start.left - 2 ? -1 : 1;
  const into = end.left > start.right ? -1 : 1;
  const edge = (box, side, by = 0) => [(side > 0 ? box.right : box.left) + side * by, middleY(box)];
  const [near, far] = multiplicity.split("_to_");
  let d = foot(edge(start, out), out, near) + foot(edge(end, into), into, far);
  let point = edge(start, out, 14);
  for (const gap of gaps.map(boxOf)) {
    d += `${across(point, edge(gap, -out))}H${edge(gap, out)[0]}`;
    point = edge(gap, out);
  }
  const [x, y] = edge(end, into, 14);
  d +=
    out === into
      ? `M${point}C${x + 18} ${point[1]} ${x + 18} ${y} ${x} ${y}`
      : across(point, [x, y]);
  const line = shape("path.relation", { d });
  for (const { row } of ends) {
    row.onpointerenter = row.onpointerleave = ({ type }) => {
      for (const it of [line, ends[0].row, ends[1].row]) {
        it.classList.toggle("lit", type === "pointerenter");
      }
    };
  }
  return line;
}

/** The end of a relation in crow's foot notation. */
function foot([x, y], side, count) {
  const mark =
    count === "many"
      ? `M${x} ${y - 5}l${side * 10} 5L${x} ${y + 5}`
      : `M${x + side * 7} ${y - 5}v10`;
  return `M${x} ${y}h${side * 14}${mark}`;
}

/** Those of `allEnds` that are this entity's get their `row`. A brief table has no other rows. */
function table(node, allEnds, { isBrief, isCentre } = {}) {
  const { fields, relations, table: name, framework } = entityOf(node);
  const ends = allEnds.filter((it) => it.node === node);
  const drawn = new Set(ends.map((it) => it.field));
  const related = new Map(relations.map((it) => [it.field, it]));
  const line = (name, note) => element("div.field", {}, element("span.name", {}, name), note);
  const linkTo = (other, isMany) =>
    element(
      "a.note",
      { href: addressOf(other, "entities"), title: idOf(other) },
      breakable(labelOf(other)),
      isMany && "[]",
    );
  const endRow = (end) => {
    const name = end.field ? breakable(end.field) : element("i", {}, "← ", breakable(end.through));
    end.row = line(name, linkTo(end.other, end.count === "many"));
    end.row.title = `${end.field || end.through}: ${labelOf(end.other)}`;
    return end.row;
  };
  const relationRow = ({ field, target, multiplicity }) => {
    const other = nodeWithId(target);
    const note = element("span.note", { title: target }, target.split(/[:.]/).pop());
    return line(
      breakable(field),
      isEntity(other) ? linkTo(other, multiplicity.endsWith("many")) : note,
    );
  };
  const fieldRow = ({ name, type }) => line(name, element("span.note", { title: type }, type));
  const plain = fields.filter((field) => !related.has(field.name));
  const others = [
    [...related.values()].filter((it) => !drawn.has(it.field)).map(relationRow),
    unfolding(plain, ends.length && !isCentre ? 3 : FIELDS_SHOWN, fieldRow),
  ];
  return element(
    `div.entity${isCentre ? ".chosen" : ""}`,
    { "data-mark": markOf(node) },
    element(
      "a.row",
      { href: addressOf(node, isBrief ? "entities" : "node"), title: idOf(node) },
      badge("entity"),
      element("span.name", {}, breakable(labelOf(node))),
      pill(markOf(node)) || element("span.note", {}, name ?? framework),
    ),
    element("div.ends", {}, ends.map(endRow)),
    !isBrief && others,
  );
}
