// The list of workflows, and one workflow: what it crosses, then its calls in source order.

import { counted, sortedBy } from "./collections.js";
import { blocks } from "./data.js";
import { element } from "./dom.js";
import {
  detailsOf,
  entityOf,
  idOf,
  isInTree,
  isTest,
  nameOf,
  nodeWithId,
  purposeOf,
} from "./graph.js";
import { journeyView, stepsPast, tablesOf, treeOf, workflowWithId } from "./journey.js";
import { labelOf, placeOf } from "./labels.js";
import { markOf } from "./marks.js";
import {
  badge,
  breakable,
  filtered,
  heading,
  idRow,
  listing,
  pill,
  plainRow,
  row,
  unfolding,
} from "./parts.js";
import { address, addressOf } from "./routes.js";

const NOTES = { repeat: "listed elsewhere", cut: "", override: "may run instead" };

const addressOfWorkflow = (workflow) => address("workflows", workflow.id);
const kindLabel = (workflow) => workflow.kind.replace("_", " ");

export function workflowScreen(id) {
  if (!id) return { stage: workflowList() };
  const workflow = workflowWithId(id);
  if (!workflow) return undefined;
  const stage = [heading(workflow.name, workflow.docstring), workflowView(workflow)];
  return { stage, panel: workflowPanel(workflow) };
}

/** For the panel: the workflows that pass through a node. */
export function workflowsThrough(node) {
  const found = blocks.texts.workflows.filter(({ steps }) => steps.some(([, it]) => it === node));
  const link = (workflow) =>
    element(
      "a.row",
      { href: addressOfWorkflow(workflow) },
      badge("workflow"),
      element("span.name", {}, breakable(workflow.name)),
    );
  return listing("Workflows", found, link, 5);
}

/** What tells a workflow without a docstring apart: the code that it starts in. */
function firstCode({ steps }) {
  const [, node] = steps.findLast(([depth, it]) => !depth && isInTree(it)) ?? [];
  return node && element("span.muted", {}, breakable(labelOf(node)));
}

function workflowList() {
  const workflows = sortedBy(blocks.texts.workflows, (it) => [
    isTest(it.file),
    !it.steps.some(([, node]) => isInTree(node)), // a library does all the work
    it.kind !== "page",
    it.kind,
  ]);
  const isMarked = ({ id, steps }) => markOf(nodeWithId(id)) || steps.some(([, it]) => markOf(it));
  const line = (workflow) =>
    element(
      "a",
      { href: addressOfWorkflow(workflow), title: workflow.id },
      element("span.note", {}, kindLabel(workflow)),
      element("code", {}, breakable(workflow.name)),
      element("span.name", {}, workflow.docstring || firstCode(workflow)),
      element(
        "span.note",
        {},
        isMarked(workflow) && [pill("reached"), " "],
        counted(workflow.steps.length, "step"),
      ),
    );
  const table = (found) => element("div.table.flows", {}, unfolding(found, 100, line));
  const textOf = (it) => `${it.name} ${kindLabel(it)} ${it.id} ${it.docstring}`;
  return [
    heading(
      "Workflows",
      `${counted(workflows.length, "way")} into the program, and what each runs.`,
    ),
    filtered("Filter by name, kind or file", workflows, textOf, table),
  ];
}

export function workflowView(workflow) {
  const own = nodeWithId(workflow.id);
  const start = own >= 0 ? own : workflow.steps[0]?.[1];
  const steps = stepLines(treeOf(workflow), workflow.id);
  return [
    start !== undefined && journeyView(workflow, start),
    element("h2", {}, "Steps, in source order"),
    element("div.steps", {}, steps.length ? steps : element("p.none", {}, "None that recon sees.")),
  ];
}

/** `entry` is the id of the endpoint that runs these steps, if any does. */
function stepLines(steps, entry) {
  const known = new Set(steps.map((it) => idOf(it.node)));
  const guards = (entry && detailsOf(nodeWithId(entry)).guards) || [];
  const unread = guards.filter((id) => !known.has(id)).map((id) => idRow(id, { tag: "guard" }));
  return [...unread.map((it) => element("div.step.outside", {}, it)), ...steps.map(stepLine)];
}

function stepLine(step) {
  const { node, note, calls } = step;
  const link = row(node, { note: placeOf(node), tag: NOTES[note] ?? note });
  link.lastChild.before(element("span.purpose", {}, purposeOf(node)));
  const table = (it) =>
    element(
      "a.pill",
      {
        href: addressOf(it, "entities"),
        "data-step": "table",
        title: `The table of ${labelOf(it)}`,
      },
      entityOf(it).table ?? nameOf(it),
    );
  const past = stepsPast(step);
  const onclick = () =>
    more.replaceWith(...stepLines(past, note === "request" ? idOf(node) : undefined));
  const text = note === "request" ? "Follow the request" : counted(past.length, "more call");
  const more = past.length && element("button.more", { onclick }, text);
  const tables = tablesOf(node).map(table);
  return element(
    "div.step",
    { "data-step": note },
    link,
    element(
      "div.calls",
      {},
      tables.length && element("div.touched", {}, tables),
      calls.map(stepLine),
      more,
    ),
  );
}

function workflowPanel(workflow) {
  const own = nodeWithId(workflow.id);
  return [
    element("p.sort", {}, badge("workflow"), kindLabel(workflow)),
    element("h2.title", {}, breakable(workflow.name)),
    element("p.place", {}, breakable(placeOf(workflow.file))),
    workflow.kind === "endpoint" &&
      element("a.jump", { href: addressOf(own, "neighbours") }, "Show the endpoint"),
    listing("Guards", detailsOf(own).guards ?? [], idRow),
    listing("Entities", workflow.entities, (node) => row(node)),
    listing("Environment", workflow.env_vars, (name) => plainRow(name)),
    listing("Libraries", workflow.libraries, (name) => plainRow(name)),
    listing("Raises", workflow.raises, (name) => plainRow(name)),
    listing("Unresolved", workflow.unresolved, (name) => plainRow(name)),
  ];
}
