// The entity-relation diagram: of the project, of one folder, or around one entity.

import { counted, figure, groupedBy, sortedBy } from "./collections.js";
import { element, shape } from "./dom.js";
import { ROOT, detailsOf, entities, fileOf, idOf, isTest, parentOf } from "./graph.js";
import { labelOf } from "./labels.js";
import { layered, untangled } from "./layers.js";
import { markOf } from "./marks.js";
import { badge, heading, pill, unfolding } from "./parts.js";
import { addressOf } from "./routes.js";
import { across, middleY, wired } from "./wires.js";

const MOST_AT_ONCE = 80;
const MOST_IN_DIAGRAM = 24;
const FIELDS_SHOWN = 8;

const entityIds = new Map(entities.map((node) => [idOf(node), node]));
const entityOf = (node) => detailsOf(node).entity;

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
  const isOne = entityIds.has(idOf(node));
  const current = isOne || groups.has(node) ? node : [...groups.keys()][0];
  const own = isOne ? [node] : groups.get(current);
  const links = relationsOf(own, isOne);
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const drawn = clusters([...linked], links).map((cluster) => cluster.slice(0, MOST_IN_DIAGRAM));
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
    heading("Entities", `${lead}. A fork marks the “many” end of a relation.`),
    element("nav.folders", { "aria-label": "Folders" }, unfolding([...groups], 10, chip)),
    drawn.map((cluster) => entityDiagram(cluster, links)),
    drawn.length && rest.length && element("h2", {}, "Others"),
    element(
      "div.tables",
      {},
      unfolding(rest, 24, (it) => table(it)),
    ),
  ];
}

/** The relations that start at `nodes`, or `alsoInto` them. One declared at both ends counts once. */
function relationsOf(nodes, alsoInto) {
  const own = new Set(nodes);
  const all = (alsoInto ? entities : nodes)
    .flatMap((from) =>
      entityOf(from).relations.map((it) => ({
        ...it,
        from,
        to: entityIds.get(it.target),
        weight: 1,
      })),
    )
    .filter(({ from, to }) => to !== undefined && (own.has(from) || own.has(to)));
  const keys = new Set(all.map((it) => `${it.from} ${it.to} ${it.multiplicity}`));
  const fields = new Set(all.map((it) => `${it.from} ${it.to} ${it.field}_id`));
  return all.filter(({ from, to, field, multiplicity }) => {
    if (fields.has(`${from} ${to} ${field}`)) return false; // the column behind another relation
    const mirror = multiplicity.split("_").reverse().join("_");
    if (!keys.has(`${to} ${from} ${mirror}`)) return true;
    return mirror === multiplicity ? from <= to : multiplicity === "many_to_one";
  });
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

function entityDiagram(nodes, allLinks) {
  const links = allLinks.filter(({ from, to }) => nodes.includes(from) && nodes.includes(to));
  const columns = layered(
    nodes,
    links.filter(({ from, to }) => from !== to),
  );
  const columnOf = (node) => columns.findIndex((column) => column.includes(node));
  const parts = new Map(nodes.map((node) => [node, table(node)]));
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
  const content = untangled(columns, hops).map((column) =>
    element(
      "div.column",
      {},
      column.map((it) => parts.get(it) ?? it),
    ),
  );
  const draw = (boxOf) => routes.map(({ link, gaps }) => relationLine(link, gaps, parts, boxOf));
  return element("div.scroller", {}, wired("div.relations", content, draw));
}

function relationLine({ from, to, field, multiplicity }, gaps, parts, boxOf) {
  const rows = [...parts.get(from).querySelectorAll("[data-field]")];
  const start = boxOf(rows.find((it) => it.dataset.field === field));
  const end = boxOf(parts.get(to).firstChild);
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
  return shape("path.relation", { d });
}

/** The end of a relation in crow's foot notation. */
function foot([x, y], side, count) {
  const mark =
    count === "many"
      ? `M${x} ${y - 5}l${side * 10} 5L${x} ${y + 5}`
      : `M${x + side * 7} ${y - 5}v10`;
  return `M${x} ${y}h${side * 14}${mark}`;
}

function table(node) {
  const { fields, relations, table: name, framework } = entityOf(node);
  const related = new Map(relations.map((it) => [it.field, it.target]));
  const plain = fields.filter((field) => !related.has(field.name));
  const line = (name, type) =>
    element("div.field", { "data-field": name }, element("span.name", {}, name), type);
  const relationRow = ([field, target]) => {
    const href = entityIds.has(target) && addressOf(entityIds.get(target), "entities");
    return line(field, element(href ? "a.note" : "span.note", { href }, target.split("::").pop()));
  };
  const fieldRow = ({ name, type }) => line(name, element("span.note", { title: type }, type));
  return element(
    "div.entity",
    { "data-mark": markOf(node) },
    element(
      "a.row",
      { href: addressOf(node), title: idOf(node) },
      badge("entity"),
      element("span.name", {}, labelOf(node)),
      pill(markOf(node)) || element("span.note", {}, name ?? framework),
    ),
    unfolding(plain, FIELDS_SHOWN, fieldRow),
    [...related].map(relationRow),
  );
}
