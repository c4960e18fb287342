// The broken rules, the unused code, and the files that recon does not read.

import { counted, groupedBy } from "./collections.js";
import { blocks, data } from "./data.js";
import { element } from "./dom.js";
import { idOf } from "./graph.js";
import { labelOf, placeOf, wordsFor } from "./labels.js";
import { breakable, empty, filtered, heading, idRow, listing, plainRow, row } from "./parts.js";
import { addressOf } from "./routes.js";

const UNUSED = {
  results: "Unused",
  only_tests: "Only tests reach",
  endpoints: "Endpoints that no request in this project calls",
  possible: "Only a name, a string, a template or a library may reach",
};

const sheet = (...content) => element("div.sheet", {}, content);

export function rulesView() {
  const report = blocks.texts.rules;
  if (typeof report === "string") return heading("Rules", `They could not be checked: ${report}`);
  const breaches = groupedBy(report.breaches, (it) => it.rule);
  const isBroken = (name) => breaches.get(name)?.some((it) => !it.known);
  const rule = (name) => {
    const state = isBroken(name) ? "broken" : breaches.has(name) ? "known" : "holds";
    const title = element("h3", {}, name, element("span.pill", { "data-mark": state }, state));
    const own = breaches.get(name) ?? [];
    return sheet(title, listing("Breaches", own, breachLine, 20));
  };
  const broken = report.names.filter(isBroken);
  const outdated = ([name, file, target]) => plainRow(`${file} → ${target}`, name);
  return [
    heading("Rules", `${counted(report.names.length, "rule")}, ${broken.length || "none"} broken.`),
    [...broken, ...report.names.filter((it) => !isBroken(it))].map(rule),
    listing("Known breaches that are no longer true", report.outdated, outdated),
  ];
}

function breachLine({ file, line, reason, known, chain }) {
  const tie = ([kind, name, node], at) => [
    `${at ? ", which" : ": it"} ${wordsFor(kind)[0]} `,
    node ? element("a", { href: addressOf(node) }, breakable(name)) : name,
  ];
  return element(
    "div.path",
    {},
    row(file, { label: `${idOf(file)}:${line}`, tag: known && "known" }),
    element("p", {}, reason, chain.length > 1 && chain.map(tie)),
  );
}

export function unusedView() {
  const title = heading("Unused", "Code that no entry point or public name leads to.");
  const lists = blocks.texts.unused;
  if (!lists) {
    return [title, empty("In a project of this size, it takes `recon view --unused` to look.")];
  }
  const items = Object.keys(UNUSED).flatMap((name) => lists[name].map((node) => ({ name, node })));
  const line = ({ node }) => row(node, { note: placeOf(node) });
  const render = (found) =>
    Array.from(
      groupedBy(found, (it) => it.name),
      ([name, own]) => sheet(listing(UNUSED[name], own, line, name === "results" ? 40 : 8, name)),
    );
  const textOf = ({ node }) => `${labelOf(node)} ${idOf(node)}`;
  return [
    title,
    !lists.results.length && element("p.none", {}, "Nothing is unused."),
    items.length && filtered("Filter by name or file", items, textOf, render),
  ];
}

export function unreadView() {
  const titleOf = (it) => `${it.language}, ${it.isOutlined ? "only outlined" : "not read"}`;
  const line = ({ path }) => idRow(path, { label: path });
  const render = (found) =>
    Array.from(groupedBy(found, titleOf), ([title, own]) => sheet(listing(title, own, line, 20)));
  return [
    heading("Files with unknown calls", "What these call is missing from every view."),
    filtered(
      "Filter by path or language",
      data.unread,
      (it) => `${it.path} ${it.language}`,
      render,
    ),
  ];
}
