// The map of services: which calls which, and how.

import { bandDiagram } from "./bands.js";
import { counted, groupedBy, range } from "./collections.js";
import { data } from "./data.js";
import { element } from "./dom.js";
import { detailsOf, purposeOf, subtreeOf } from "./graph.js";
import { layered, untangled } from "./layers.js";
import { markAmong } from "./marks.js";
import { badge, breakable, heading, key, listing, pill, plainRow, row } from "./parts.js";
import { address, addressOf } from "./routes.js";

const PROTOCOLS = { grpc: "gRPC", http: "HTTP", address: "by address" };

const serviceAt = (number) => data.services[number];
const byPath = (a, b) => detailsOf(a).path.localeCompare(detailsOf(b).path);
const protocolsOf = (call) => call.kinds.map((it) => PROTOCOLS[it] ?? it).join(", ");

/** With a name, that service is described in the panel. */
export function servicesScreen(name) {
  const all = range(0, data.services.length);
  const chosen = all.find((it) => serviceAt(it).name === name);
  if (name && chosen === undefined) return undefined;
  const links = data.serviceCalls.map((call) => {
    const kind = Object.keys(PROTOCOLS).find((it) => call.kinds.includes(it)) ?? "http";
    return { from: call.source, to: call.target, weight: 1, tone: kind, call };
  });
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const layers = untangled(fromTheTop([...linked], links), links);
  const render = (it) => serviceCard(it, it === chosen);
  const band = (title, nodes) => ({ title, nodes, shown: nodes.length, render });
  const bands = [
    ...layers.map((layer, at) => band(at ? `Tier ${at}` : "Entry", layer)),
    band(
      "Unlinked",
      all.filter((it) => !linked.has(it)),
    ),
  ];
  const linksOf = (it) => links.filter(({ from, to }) => from === it || to === it);
  const tones = Object.keys(PROTOCOLS).filter((it) => links.some(({ tone }) => tone === it));
  const resting = chosen === undefined ? links : linksOf(chosen);
  const stage = [
    heading("Services", `${counted(all.length, "service")}, each above those that it calls.`),
    element(
      "p.legend",
      {},
      tones.map((it) => key(it, it === "address" ? "only a manifest shows it" : PROTOCOLS[it])),
    ),
    element("div.services", {}, bandDiagram(bands, resting, linksOf)),
  ];
  return { stage, panel: chosen === undefined ? callsPanel() : servicePanel(chosen) };
}

/** Layers in which each service lies just below its lowest caller. */
function fromTheTop(nodes, links) {
  const reversed = links.map(({ from, to, weight }) => ({ from: to, to: from, weight }));
  return layered(nodes, reversed).reverse();
}

function serviceCard(number, isChosen) {
  const { name, node, languages, endpoints } = serviceAt(number);
  const mark = node !== null && markAmong(subtreeOf(node));
  const note = [languages[0], endpoints.length && counted(endpoints.length, "endpoint")];
  const callees = data.serviceCalls.filter((it) => it.source === number);
  return element(
    `a.card${isChosen ? ".chosen" : ""}`,
    { href: address("services", name), title: name, "data-node": number, "data-mark": mark },
    element("span.top", {}, badge("service"), element("span.name", {}, name)),
    element("span.text.muted", {}, note.filter(Boolean).join(" · ") || "no code here"),
    callees.length &&
      element(
        "span.callees",
        {},
        `calls ${callees.map((it) => serviceAt(it.target).name).join(", ")}`,
      ),
    pill(mark),
  );
}

function serviceRow(number, note) {
  return element(
    "a.row",
    { href: address("services", serviceAt(number).name) },
    badge("service"),
    element("span.name", {}, serviceAt(number).name),
    element("span.note", {}, note),
  );
}

function callsPanel() {
  const line = (call) => serviceRow(call.target, protocolsOf(call));
  return Array.from(
    groupedBy(data.serviceCalls, (it) => it.source),
    ([source, calls]) => listing(`${serviceAt(source).name} calls`, calls, line, 12),
  );
}

function servicePanel(number) {
  const { name, node, languages, also, endpoints } = serviceAt(number);
  const calls = (near, far) => [
    data.serviceCalls.filter((it) => it[near] === number),
    (it) => serviceRow(it[far], protocolsOf(it)),
    20,
  ];
  return [
    element("p.sort", {}, badge("service"), "service", languages.map(pill)),
    element("h2.title", {}, breakable(name)),
    node && purposeOf(node) && element("p.docstring", {}, purposeOf(node)),
    node !== null && element("a.jump", { href: addressOf(node) }, "Open its code"),
    listing("Also named", also, (it) => plainRow(it)),
    listing("Called by", ...calls("target", "source")),
    listing("Calls", ...calls("source", "target")),
    listing("Endpoints", endpoints.toSorted(byPath), (it) => row(it), 20),
  ];
}
