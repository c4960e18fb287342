// The list of HTTP endpoints.

import { counted, sortedBy } from "./collections.js";
import { element } from "./dom.js";
import {
  detailsOf,
  edgeKindOf,
  edgesTo,
  endpoints,
  idOf,
  isTest,
  nodeWithId,
  tagsOf,
} from "./graph.js";
import { labelOf, placeOf, routeOf } from "./labels.js";
import { markOf } from "./marks.js";
import { breakable, breakablePath, filtered, heading, pill, unfolding, verb } from "./parts.js";
import { addressOf } from "./routes.js";

const isOfLibrary = (node) => detailsOf(node).handler?.startsWith("external:") ?? false;

export function endpointsView() {
  const order = (node) => [
    isTest(node),
    isOfLibrary(node),
    detailsOf(node).path,
    detailsOf(node).method,
  ];
  const textOf = (node) =>
    `${labelOf(node)} ${routeOf(node)} ${idOf(node)} ${detailsOf(node).handler ?? ""}`;
  const table = (nodes) => element("div.table.routes", {}, unfolding(nodes, 100, endpointRow));
  return [
    heading("Endpoints", `${counted(endpoints.length, "route")}, each with its whole path.`),
    filtered("Filter by path, method or handler", sortedBy(endpoints, order), textOf, table),
  ];
}

function endpointRow(node) {
  const { path, handler } = detailsOf(node);
  const target = handler ? nodeWithId(handler) : -1;
  const clients = edgesTo(node).filter((edge) => edgeKindOf(edge) === "requests").length;
  const pieces = path.split(/(\(\?P?<\w+>[^)]*\)|\{[^}]*\}|<[^>]*>|:\w+)/);
  return element(
    "a",
    { href: addressOf(node), title: idOf(node) },
    verb(node),
    element(
      "code",
      {},
      pieces.map((it, at) => (at % 2 ? element("i", {}, it) : breakable(it))),
    ),
    element(
      "span.handler",
      {},
      target >= 0 && element("span.name", {}, labelOf(target)),
      pill(markOf(node)),
      clients && element("span.pill", {}, counted(clients, "caller")),
      tagsOf(node).map(pill),
    ),
    element("span.note", {}, breakablePath(placeOf(target >= 0 ? target : node))),
  );
}
