// The panel at the right: all that the graph holds about one node.

import { groupedBy, range, sortedBy } from "./collections.js";
import { blocks, data } from "./data.js";
import { element } from "./dom.js";
import {
  ROOT,
  detailsOf,
  edgesTo,
  endOf,
  endpoints,
  entities,
  fileOf,
  idOf,
  isFolder,
  isInTree,
  isTest,
  kindOf,
  nameOf,
  nodeCount,
  ofKind,
  purposeOf,
  sourceOf,
  tagsOf,
} from "./graph.js";
import { RELATIONS, labelOf, placeOf, routeOf, shortHomeOf, sortOf, wordsFor } from "./labels.js";
import { markOf } from "./marks.js";
import { badge, breakable, figures, idRow, listing, pill, plainRow, row } from "./parts.js";
import { addressOf } from "./routes.js";
import { lineOfTie, tiesOf } from "./ties.js";
import { workflowsThrough } from "./workflows.js";

export function nodePanel(node) {
  if (node === ROOT) return projectPanel();
  const details = { ...detailsOf(node), ...blocks.texts.details(node) };
  const docstring = blocks.texts.docstring(node) || purposeOf(node);
  const tags = [markOf(node), ...tagsOf(node), details.framework, details.origin];
  return [
    element(
      "p.sort",
      {},
      badge(sortOf(node)),
      sortOf(node).replace("_", " "),
      tags.filter((it) => it !== sortOf(node)).map(pill),
    ),
    element("h2.title", {}, breakable(kindOf(node) === "endpoint" ? routeOf(node) : labelOf(node))),
    element("p.place", {}, breakable(placeOf(node))),
    declaration(node, details.decorators ?? []),
    docstring && prose(docstring),
    details.entity &&
      element("a.jump", { href: addressOf(node, "entities") }, "Show its relations"),
    listing("Fields", details.entity?.fields ?? [], (it) => fieldLine(node, it), 12),
    listing("Parameters", details.parameters ?? [], (it) =>
      plainRow(it.name, `${it.type} in ${it.location}`),
    ),
    listing("Takes", details.request_models ?? [], idRow),
    listing("Returns", details.response_models ?? [], idRow),
    listing("Guards", details.guards ?? [], idRow),
    tieLists(node),
    workflowsThrough(node),
    listing("Raises", details.raises ?? [], (name) => plainRow(name)),
    listing("Unresolved", details.unresolved ?? [], (name) => plainRow(name), 5),
  ];
}

/** Lines are joined again, except before one that is indented, an item or a field. */
function prose(docstring) {
  const flowing = docstring.replace(/(?<=\S)\n(?=[\w`"'(]|:\w+:`)(?!\d+\. )/g, " ");
  const pieces = flowing.split(/(?::\w+:)?``?~?([^`]+)``?/);
  return element(
    "p.docstring",
    {},
    pieces.map((it, at) => (at % 2 ? element("code", {}, it) : it)),
  );
}

function declaration(node, decorators) {
  const rest = blocks.texts.signature(node);
  const signature = rest && `${nameOf(node)}${/^[(:<[]/.test(rest) ? "" : " "}${rest}`;
  const lines = [...decorators.map((name) => `@${name}`), signature].filter(Boolean);
  return lines.length && element("pre", {}, lines.join("\n"));
}

function fieldLine(entity, { name, type, inherited_from: owner = idOf(entity) }) {
  return idRow(`${owner}.${name}`, { label: name, note: type });
}

function tieLists(node) {
  const ties = tiesOf(node);
  const render =
    (isIncoming, tagOf = () => "") =>
    (tie) => {
      const { node: other, kind, count } = tie;
      const tag = tagOf(kind);
      if (isInTree(other) && fileOf(other) === other) {
        return row(other, { label: idOf(other), tag, count: isFolder(node) && count });
      }
      const file = isInTree(other) && shortHomeOf(other);
      const line = file && isIncoming && lineOfTie(tie);
      return row(other, { tag, note: line ? `${file}:${line}` : file });
    };
  const callList = (way, title, isIncoming) => {
    const tagOf = (kind) => kind !== "calls" && wordsFor(kind)[+!(kind in RELATIONS)];
    return listing(title, ties[way], render(isIncoming, tagOf), 8, way);
  };
  /** The edges that those two lists do not show. */
  const others = (edges, way) => {
    const listed = new Map(ties[way].map((it) => [it.node, it.kind]));
    const rest = edges.filter((it) =>
      it.kind === "calls" ? !listed.has(it.node) : listed.get(it.node) !== it.kind,
    );
    return groupedBy(rest, (it) => it.kind);
  };
  const [into, from] = [others(ties.incoming, "callers"), others(ties.outgoing, "callees")];
  return [
    callList("callers", "Callers", true),
    callList("callees", "Callees", false),
    Object.entries(RELATIONS).map(([kind, [does, has]]) => [
      listing(
        kind === "calls" ? "Callers of its members" : has,
        into.get(kind) ?? [],
        render(true),
      ),
      listing(kind === "calls" ? "Called inside it" : does, from.get(kind) ?? [], render(false)),
    ]),
  ];
}

function projectPanel() {
  const count = (...kinds) => kinds.reduce((sum, kind) => sum + ofKind(kind).length, 0);
  const totals = [
    [count("module"), "module"],
    [count("class"), "class", "classes"],
    [count("function", "method"), "function"],
    [endpoints.length, "endpoint"],
    [entities.length, "entity", "entities"],
    [data.workflows, "workflow"],
  ];
  const usersOf = (nodes) => {
    const files = new Set();
    for (const node of nodes) {
      for (const edge of edgesTo(node))
        if (!isTest(sourceOf(edge))) files.add(fileOf(sourceOf(edge)));
    }
    return files.size;
  };
  const ranked = (groups) =>
    sortedBy(
      groups.map((nodes) => [nodes[0], usersOf(nodes)]).filter(([, users]) => users),
      ([, users]) => [-users],
    );
  const outside = range(endOf(ROOT), nodeCount);
  const modules = ofKind("module").map((node) => [node]);
  const libraries = groupedBy(
    outside.filter((node) => detailsOf(node).origin === "third_party"),
    (node) => detailsOf(node).package,
  );
  const settings = outside.filter((node) => kindOf(node) === "env_var").map((node) => [node]);
  const line =
    (label) =>
    ([node, users]) =>
      row(node, { label: label(node), count: users });
  return [
    figures(totals),
    listing("Most imported", ranked(modules), line(idOf)),
    listing(
      "Libraries",
      ranked([...libraries.values()]),
      line((node) => detailsOf(node).package),
    ),
    listing("Environment", ranked(settings), line(labelOf), 5),
  ];
}
