// The search box: names and paths first, then the words of docstrings.

import { sortedBy } from "./collections.js";
import { blocks, load } from "./data.js";
import { byId, element } from "./dom.js";
import {
  endpoints,
  holds,
  idOf,
  isFile,
  isGenerated,
  isInTree,
  isTest,
  kindOf,
  lineOf,
  nameOf,
  nodesHolding,
  ofKind,
  qualnameOf,
  useCountOf,
} from "./graph.js";
import { labelOf, placeOf } from "./labels.js";
import { row } from "./parts.js";

const MOST_RESULTS = 30;
const MINOR_KINDS = ["variable", "section", "document", "module"];

/** The definition around a line, in each file whose path ends as `path` does or is the end of it. */
async function atLine(path, line) {
  await load("lines");
  const given = `/${path.replaceAll("\\", "/").replace(/^\.\//, "")}`;
  const paths = [...ofKind("module"), ...ofKind("document")].map((file) => [
    file,
    `/${idOf(file)}`,
  ]);
  const fitting = paths.filter(([, id]) => id.endsWith(given) || given.endsWith(id));
  const best = sortedBy(fitting, ([, id]) => [Math.abs(id.length - given.length)]);
  return best.slice(0, MOST_RESULTS).flatMap(([file]) => {
    const runs = blocks.lines.runs(file) ?? [];
    const routes = endpoints.filter((it) => holds(file, it) && lineOf(it) === line);
    for (let at = 0, last = 0; at < runs.length; at += 2) {
      if (line > (last += runs[at])) continue;
      const owner = file + runs[at + 1];
      const isCode = ["function", "method", "class"].includes(kindOf(owner));
      return [...new Set(isCode ? [owner, ...routes] : [...routes, owner])];
    }
    return [];
  });
}

async function find(query) {
  const [, path, line] = query.match(/^(.+?):(\d+)(?::\d+)?:?$/) ?? [];
  const placed = path ? await atLine(path, Number(line)) : [];
  if (placed.length) return placed;
  const words = query.toLowerCase().split(/\s+/);
  const whole = words.join("");
  // Only a node whose own name holds the end of some word is worth spelling out in full.
  const tails = words.map((word) => word.match(/[^./:]*(\.\w{1,3})?(?=[./:]*$)/)[0]);
  const lasts = tails.map((tail) => tail.split(".").pop() || tail);
  const isPlain = words.length === 1 && lasts[0] === whole;
  const scored = [];
  for (const node of new Set(lasts.flatMap(nodesHolding))) {
    const name = (isFile(node) ? labelOf(node) : nameOf(node)).toLowerCase();
    if (!lasts.some((last) => name.includes(last))) continue;
    const text = isPlain ? name : `${qualnameOf(node)} ${idOf(node)} ${name}`.toLowerCase();
    if (words.every((word) => text.includes(word))) {
      const spelling = nameOf(node) === query ? 6 : 0; // `Task` is the class, not the folder `task`
      scored.push([fit(name, whole, words, lasts.at(-1)) + spelling + standing(node), node]);
    }
  }
  scored.sort((a, b) => b[0] - a[0] || a[1] - b[1]);
  const found = scored.slice(0, MOST_RESULTS).map(([, node]) => node);
  if (found.length === MOST_RESULTS) return found;

  const [{ docstring }] = await load("texts");
  const described = docstring.holding(words[0]).filter((node) => {
    const text = docstring(node).toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const best = sortedBy(described, (node) => [-standing(node)]);
  return [...new Set([...found, ...best])].slice(0, MOST_RESULTS);
}

function fit(name, whole, words, last) {
  const bare = name.replace(/[_ ]/g, "");
  if (name === whole || bare === whole) return 40;
  if (name === last || name.startsWith(`${last}.`)) return 34;
  if (name.startsWith(whole) || bare.startsWith(whole)) return 22;
  return (words.every((word) => name.includes(word)) ? 14 : 0) - name.length / 20;
}

/** Product code before tests and generated code, and what is much used before what is not. */
function standing(node) {
  const penalty =
    20 * isTest(node) +
    12 * isGenerated(node) +
    24 * (!isInTree(node) && kindOf(node) !== "page") +
    4 * MINOR_KINDS.includes(kindOf(node));
  return Math.min(Math.log2(useCountOf(node) + 1), 10) - penalty;
}

export function startSearch() {
  const [input, results] = [byId("search"), byId("results")];
  let chosen = 0;
  let pending;
  const options = () => [...results.querySelectorAll("a")];
  const open = (isOpen) => {
    results.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  };
  const choose = (at) => {
    const all = options();
    chosen = (at + all.length) % all.length;
    all.forEach((option, index) => option.setAttribute("aria-selected", index === chosen));
    input.setAttribute("aria-activedescendant", all[chosen]?.id ?? "");
    all[chosen]?.scrollIntoView({ block: "nearest" });
  };
  const option = (node, at) =>
    Object.assign(row(node, { note: placeOf(node) }), {
      id: `result-${at}`,
      role: "option",
      tabIndex: -1,
    });
  const update = async () => {
    const query = input.value.trim();
    const nodes = query ? await find(query) : [];
    if (query !== input.value.trim()) return;
    const none = element("p.none", {}, "Nothing has this name or these words.");
    results.replaceChildren(...(nodes.length ? nodes.map(option) : [none]));
    open(query !== "" && document.activeElement === input);
    choose(0);
  };

  for (const type of ["input", "focus"]) input.addEventListener(type, () => (pending = update()));
  input.addEventListener("blur", () => open(false));
  input.addEventListener("keydown", async (event) => {
    if (event.key === "Escape") byId("stage").focus();
    else if (event.key === "Enter") {
      await pending;
      options()[chosen]?.click();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    }
  });
  results.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the list open
  results.addEventListener("click", () => {
    input.value = "";
    byId("stage").focus();
  });
}
