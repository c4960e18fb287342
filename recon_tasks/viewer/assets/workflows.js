// The list of workflows, and one workflow's calls in source order.

import { counted, sortedBy } from "./collections.js";
import { texts } from "./data.js";
import { element } from "./dom.js";
import { idOf, isTest, purposeOf } from "./graph.js";
import { placeOf } from "./labels.js";
import { markOf } from "./marks.js";
import { badge, filtered, heading, listing, pill, plainRow, row, unfolding } from "./parts.js";
import { address } from "./routes.js";

const NOTES = { hook: "", repeat: "listed elsewhere", cut: "more calls" };

const addressOfWorkflow = (workflow) => address("workflows", workflow.id);
const kindLabel = (workflow) => workflow.kind.replace("_", " ");

export function workflowScreen(id) {
  if (!id) return { stage: workflowList() };
  const workflow = texts.workflows.find((it) => it.id === id);
  return workflow && { stage: workflowView(workflow), panel: workflowPanel(workflow) };
}

/** For the panel: the workflows that start at a node or pass through it. */
export function workflowsThrough(node) {
  const id = idOf(node);
  const passes = (workflow) => workflow.id === id || workflow.steps.some(([, it]) => it === node);
  const found = texts.workflows.filter(passes);
  const link = (workflow) =>
    element(
      "a.row",
      { href: addressOfWorkflow(workflow) },
      badge("workflow"),
      element("span.name", {}, workflow.name),
    );
  return listing("Workflows", found, link, 5);
}

function workflowList() {
  const workflows = sortedBy(texts.workflows, (it) => [isTest(it.file), it.kind]);
  const line = (workflow) =>
    element(
      "a",
      { href: addressOfWorkflow(workflow) },
      element("span.note", {}, kindLabel(workflow)),
      element("code", {}, workflow.name),
      element("span.name", {}, workflow.docstring),
      element(
        "span.note",
        {},
        workflow.steps.some(([, node]) => markOf(node)) && [pill("reached"), " "],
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

function workflowView(workflow) {
  const top = element("div.steps");
  const lists = [top];
  for (const [depth, node, note] of workflow.steps) {
    const link = row(node, { note: placeOf(node) });
    const purpose = element("span.purpose", {}, purposeOf(node));
    link.lastChild.before(...[pill(NOTES[note] ?? note), purpose].filter(Boolean));
    lists[depth + 1] = element("div.calls");
    lists[depth].append(link, lists[depth + 1]);
  }
  const lead = [
    workflow.docstring,
    "Calls are in source order.",
    workflow.truncated && "Deeper ones are left out: open a step to follow it.",
  ];
  return [heading(workflow.name, lead.filter(Boolean).join(" ")), top];
}

function workflowPanel(workflow) {
  return [
    element("p.sort", {}, badge("workflow"), kindLabel(workflow)),
    element("h2.title", {}, workflow.name),
    element("p.place", {}, placeOf(workflow.file)),
    listing("Entities", workflow.entities, (node) => row(node)),
    listing("Environment", workflow.env_vars, (name) => plainRow(name)),
    listing("Libraries", workflow.libraries, (name) => plainRow(name)),
    listing("Raises", workflow.raises, (name) => plainRow(name)),
    listing("Unresolved", workflow.unresolved, (name) => plainRow(name)),
  ];
}
