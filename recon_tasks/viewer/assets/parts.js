// The pieces that every view is made of: badges, rows, cards and lists that unfold.

import { counted, figure, groupedBy } from "./collections.js";
import { data } from "./data.js";
import { element } from "./dom.js";
import { ROOT, detailsOf, idOf, isFile, isFolder, nodeWithId } from "./graph.js";
import { labelOf, sortOf } from "./labels.js";
import { markOf } from "./marks.js";
import { address, addressOf, currentRoute, keepFilter } from "./routes.js";

const LETTERS = {
  package: "P",
  module: "M",
  class: "C",
  entity: "E",
  function: "ƒ",
  method: "m",
  variable: "v",
  field: "f",
  endpoint: "/",
  document: "D",
  section: "§",
  env_var: "$",
  external: "↗",
  workflow: "W",
  page: "▭",
  service: "S",
  component: "‹›",
};
const LENGTHY = 24; // a name of more letters leaves no room beside it
const UNFOLD_STEP = 200;

export function badge(sort) {
  const attributes = { "data-sort": sort, title: sort.replace("_", " "), "aria-hidden": "true" };
  return element("span.badge", attributes, LETTERS[sort]);
}

export function pill(mark) {
  return mark && element("span.pill", { "data-mark": mark }, mark);
}

export function verb(node) {
  const { method } = detailsOf(node);
  return element("span.verb", { "data-method": method }, method);
}

/** A link of one line. `tag` follows the name, and `note` or `count` stands at its right. */
export function row(node, { label = labelOf(node), tag, note, count, view } = {}) {
  return element(
    "a.row",
    { href: addressOf(node, view), title: idOf(node) },
    badge(sortOf(node)),
    element("span.name", {}, breakable(label)),
    pill(tag),
    pill(markOf(node)),
    note && element("span.note", {}, breakablePath(note)),
    count && element("span.count", {}, figure(count)),
  );
}

/** A line that leads nowhere. */
export function plainRow(name, note, tag) {
  const label = element("span.name", {}, breakable(name));
  return element("div.row", {}, label, pill(tag), note && element("span.note", {}, note));
}

/** A link if `id` names a node, else the name as it was written. */
export function idRow(id, options = {}) {
  const node = nodeWithId(id);
  return node > ROOT
    ? row(node, options)
    : plainRow(options.label ?? id, options.note, options.tag);
}

export function card(node, { label = labelOf(node), text, note, mark = markOf(node), href } = {}) {
  const cut = isFolder(node) || isFile(node) ? label.lastIndexOf("/") + 1 : 0;
  const name = [
    cut && element("small", {}, breakable(label.slice(0, cut))),
    breakable(label.slice(cut)),
  ];
  const isLong = /[a-z]{13}/.test(label); // with no place to wrap
  const width = isLong ? ".long" : label.length > LENGTHY ? ".lengthy" : "";
  return element(
    `a.card${width}`,
    { href: href || addressOf(node), title: idOf(node), "data-node": node, "data-mark": mark },
    element("span.top", {}, badge(sortOf(node)), element("span.name", {}, name)),
    text && element("span.text", {}, text),
    note && element("span.note.foot", {}, note),
    pill(mark),
  );
}

/** A long name may wrap between its words. */
export function breakable(name) {
  return name
    .split(/(?<=[a-zA-Z\d}>][/_])(?!_)|(?<=[a-z]\.)(?!\w{1,3}$)|(?<=[a-z])(?=[A-Z])/)
    .map((piece) => [piece, element("wbr")]);
}

/** A path may wrap after each folder. Not every browser sees to that. */
export function breakablePath(path) {
  return path.split(/(?<=\/)/).map((piece) => [piece, element("wbr")]);
}

/** The first `shown` items, and a button that adds more. A long list costs nothing until then. */
export function unfolding(items, shown, render) {
  if (items.length <= shown + 1) return items.map((item) => render(item));
  const rest = items.slice(shown);
  const onclick = () => {
    const added = unfolding(rest, UNFOLD_STEP, render);
    button.replaceWith(...added);
    (added[0].querySelector("a") ?? added[0]).focus({ preventScroll: true });
  };
  const button = element("button.more", { onclick }, `${figure(rest.length)} more`);
  return [...items.slice(0, shown).map((item) => render(item)), button];
}

/** A titled list, or nothing if there are no items. */
export function listing(title, items, render, shown = 8, name = "") {
  const heading = element("h2", {}, title, element("span.count", {}, figure(items.length)));
  const rows = unfolding(items, shown, render);
  return items.length && element("section.listing", { "data-list": name }, heading, rows);
}

/** An entry of a legend: a wire's tone, and what it means. */
export function key(tone, text) {
  return element(`span.key.${tone}`, {}, text);
}

/** Says that the graph lacks some files, if it does. */
export function unreadNote() {
  const told = (verb, isOutlined) => {
    const own = data.unread.filter((it) => it.isOutlined === isOutlined);
    const languages = groupedBy(own, (it) => it.language);
    const counts = Array.from(languages, ([name, files]) => counted(files.length, `${name} file`));
    return own.length ? [`${verb} ${counts.join(", ")}`] : [];
  };
  const text = [...told("does not read", false), ...told("sees no calls in", true)].join(", and ");
  return text && element("a.notice", { href: address("unread") }, `recon ${text}`);
}

export function heading(title, text) {
  return element(
    "div.heading",
    {},
    element("h1", {}, breakable(title)),
    text && element("p.lead", {}, text),
  );
}

export function empty(text) {
  return element("p.empty", {}, text);
}

/** Large figures, each from `[count, noun, plural]`. A zero is left out. */
export function figures(totals) {
  const one = ([count, noun, plural = `${noun}s`]) =>
    count && element("div", {}, element("b", {}, figure(count)), count === 1 ? noun : plural);
  return element("div.figures", {}, totals.map(one));
}

/** A box to type in, above `render` of the items whose `textOf` holds every word typed. */
export function filtered(placeholder, items, textOf, render) {
  const body = element("div");
  const show = (filter) => {
    const words = filter.toLowerCase().split(/\s+/);
    const found = items.filter((item) => {
      const text = textOf(item).toLowerCase();
      return words.every((word) => text.includes(word));
    });
    body.replaceChildren(found.length ? element("div", {}, render(found)) : empty("No match."));
  };
  const oninput = ({ target }) => {
    keepFilter(target.value);
    show(target.value);
  };
  const value = currentRoute().filter;
  show(value);
  const attributes = { type: "search", placeholder, "aria-label": placeholder, value, oninput };
  return [element("input.filter", attributes), body];
}
