// Where a workflow leaves the code that it started in: by requests, queues and signals, to tables.

import { bandDiagram } from "./bands.js";
import { groupedBy, sortedBy } from "./collections.js";
import { blocks } from "./data.js";
import { element } from "./dom.js";
import { entityOf, idOf, kindOf } from "./graph.js";
import { labelOf, shortHomeOf } from "./labels.js";
import { breakable, card, key } from "./parts.js";
import { chainTo } from "./reach.js";
import { address } from "./routes.js";

/** Each kind of crossing: the title of its band, and how it is told. */
const CROSSINGS = {
  start: ["Start"],
  request: ["Requests", "requested by"],
  queued: ["Queued", "queued by"],
  signal: ["Signals", "signalled by"],
  table: ["Tables", "used by"],
};
const CROSSINGS_SHOWN = 4;

let workflowIds;

export function workflowWithId(id) {
  workflowIds ??= new Map(blocks.texts.workflows.map((it) => [it.id, it]));
  return workflowIds.get(id);
}

/** The steps of a stored workflow as a tree of `{ node, note, calls, isPage }`. */
export function treeOf(workflow) {
  const lists = [[]];
  for (const [depth, node, note] of workflow.steps) {
    const step = stepOf(node, note, workflow.kind === "page");
    step.isWhole = !workflow.truncated || note === "" || note === "repeat";
    lists[depth].push(step);
    lists[depth + 1] = step.calls;
  }
  return lists[0];
}

function stepOf(node, note, isPage) {
  return { node, note: kindOf(node) === "endpoint" ? "request" : note, calls: [], isPage };
}

/** The steps after one that its workflow does not list. After a request, the endpoint's. */
export function stepsPast({ node, note, calls, isPage, isWhole }) {
  const served = note === "request" && workflowWithId(idOf(node));
  if (served) return treeOf(served);
  const listed = new Set(calls.map((it) => it.node));
  const row = isWhole ? [] : (blocks.flows[isPage ? "onPage" : "elsewhere"][node] ?? []);
  return row.filter(([it]) => !listed.has(it)).map(([it, how]) => stepOf(it, how, isPage));
}

export const tablesOf = (node) => blocks.flows.tables[node] ?? [];

/**
 * A map from each crossing's node to `{ node, kind, previous, by, certain, next }`, nearest first.
 * `next` holds the crossings that follow it directly, and `by` is the code that makes it.
 */
function crossingsOf(start, steps) {
  const found = new Map([[start, { node: start, kind: "start", steps, certain: true }]]);
  for (const from of found.values()) {
    from.next = crossingsAfter(from.steps ?? []).filter((it) => it.node !== from.node);
    for (const it of from.next) {
      const certain = it.certain && from.certain;
      if (!found.has(it.node)) found.set(it.node, { ...it, previous: from, certain });
    }
  }
  return found;
}

/** An override only may run, so what lies behind one is looked at last, and is not certain. */
function crossingsAfter(steps) {
  const found = new Map();
  const cross = (it) => found.has(it.node) || found.set(it.node, it);
  const seen = new Set();
  const [sure, unsure] = [[...steps], []];
  for (const waiting of [sure, unsure]) {
    const certain = waiting === sure;
    for (const step of waiting) {
      if (step.calls.length === 0 && seen.has(step.node)) continue;
      if (step.note !== "repeat") seen.add(step.node);
      const by = step.node;
      for (const node of tablesOf(by)) cross({ node, kind: "table", by, certain });
      for (const next of [...step.calls, ...stepsPast(step)]) {
        if (step.note === "request" || !(next.note in CROSSINGS)) {
          (next.note === "override" ? unsure : waiting).push(next);
        } else cross({ node: next.node, kind: next.note, by, certain, steps: [next] });
      }
    }
  }
  return [...found.values()];
}

/** Nothing if the workflow crosses nothing. */
export function journeyView(workflow, start) {
  const found = crossingsOf(start, treeOf(workflow));
  if (found.size === 1) return [];
  const kinds = groupedBy(found.values(), (it) => it.kind);
  const shown = mostTelling(found);
  const render = (node) => {
    const { kind } = found.get(node);
    const { by, certain } = shown.get(node) ?? found.get(node);
    const told = by !== undefined && by !== node && `${CROSSINGS[kind][1]} ${labelOf(by)}`;
    const made = card(node, {
      text: told && breakable(`${certain ? "" : "may be "}${told}`),
      note: entityOf(node)?.table ?? shortHomeOf(node),
      href: kind === "request" && workflowWithId(idOf(node)) && address("workflows", idOf(node)),
    });
    made.dataset.step = kind;
    return made;
  };
  const placed = [];
  const bands = Object.keys(CROSSINGS).flatMap((kind) => {
    const own = (kinds.get(kind) ?? []).map((it) => it.node);
    const first = sortedBy(
      own.filter((it) => shown.has(it)),
      (it) => [placed.indexOf(shown.get(it).from)],
    );
    placed.push(...first);
    const nodes = [...first, ...own.filter((it) => !shown.has(it))];
    return { title: CROSSINGS[kind][0], nodes, shown: first.length, render };
  });
  const linksOf = (node) => {
    const way = chainTo(found.get(node));
    const onward = found.get(node).next.map((it) => crossingLink(node, it));
    return [...way.slice(1).map((it) => crossingLink(it.previous.node, it)), ...onward];
  };
  const resting = [...shown.values()].filter((it) => it.from !== undefined);
  const keys = Object.entries(CROSSINGS)
    .slice(1)
    .map(([kind, [title]]) => kinds.has(kind) && key(kind, title.toLowerCase()));
  const isUnsure = [...found.values()].some((it) => !it.certain);
  return element(
    "div.journey",
    {},
    element("p.legend", {}, keys, isUnsure && key("unsure", "only if an override runs")),
    bandDiagram(bands, resting, linksOf),
  );
}

function crossingLink(from, { node, kind, by, certain }) {
  return { from, to: node, by, certain, tone: certain ? kind : `${kind}.unsure` };
}

/** The link to each crossing that is drawn at first: the ways with most kinds of step win. */
function mostTelling(found) {
  const order = Object.keys(CROSSINGS);
  const [start] = found.values();
  const depths = new Map();
  const onward = ({ next, kind }) =>
    next.filter((it) => order.indexOf(found.get(it.node).kind) > order.indexOf(kind));
  const depthOf = ({ node }) => {
    if (!depths.has(node)) {
      depths.set(node, Math.max(-1, ...onward(found.get(node)).map(depthOf)) + 1);
    }
    return depths.get(node);
  };
  const shown = new Map([[start.node, {}]]);
  const widths = {};
  const follow = (from, most) => {
    const ways = onward(found.get(from)).filter((it) => !shown.has(it.node));
    for (const it of sortedBy(ways, (it) => [-depthOf(it), !it.certain]).slice(0, most)) {
      const { kind } = found.get(it.node);
      if (shown.has(it.node) || widths[kind] === CROSSINGS_SHOWN) continue;
      widths[kind] = (widths[kind] ?? 0) + 1;
      shown.set(it.node, crossingLink(from, it));
      follow(it.node, 1);
    }
  };
  follow(start.node, CROSSINGS_SHOWN);
  for (const node of shown.keys()) follow(node, Infinity);
  return shown;
}
