// Show the view that the address names, now and whenever it changes.

import { changesView } from "./changes.js";
import { figure } from "./collections.js";
import { startConsole } from "./console.js";
import { data, load } from "./data.js";
import { byId, element } from "./dom.js";
import { endpointsView } from "./endpoints.js";
import { entitiesView } from "./entities.js";
import { rulesView, unreadView, unusedView } from "./findings.js";
import {
  ROOT,
  ancestorsOf,
  endpoints,
  entities,
  hasChildren,
  idOf,
  nodeWithId,
  parentOf,
  purposeOf,
} from "./graph.js";
import { impactView } from "./impact.js";
import { workflowWithId } from "./journey.js";
import { startKeys } from "./keys.js";
import { labelIn, labelOf, sortOf } from "./labels.js";
import { mapView } from "./map.js";
import { changes } from "./marks.js";
import { neighboursView } from "./neighbours.js";
import { nodePanel } from "./panel.js";
import { breakable, heading, unreadNote } from "./parts.js";
import { REACH_BLOCKS } from "./reach.js";
import { address, addressOf, currentRoute } from "./routes.js";
import { startSearch } from "./search.js";
import { servicesScreen } from "./services.js";
import { workflowScreen, workflowView } from "./workflows.js";

const TABS = {
  workflow: (node) => workflowView(workflowWithId(idOf(node))),
  contents: mapView,
  neighbours: neighboursView,
  impact: impactView,
};
// The blocks that a view needs, where those are not the texts and the calls alone.
const BLOCKS = {
  impact: REACH_BLOCKS,
  changes: REACH_BLOCKS,
  workflow: ["flows"],
  workflows: ["flows"],
};
// Where the first tab would say little: a function holds few things, and few edges name a field.
const FIRST_TABS = {
  function: "neighbours",
  method: "neighbours",
  component: "neighbours",
  field: "impact",
};

// Each section that this project has something for: its view, its title and its count.
const SECTIONS = [
  ["node", "Map"],
  data.services.length && ["services", "Services", data.services.length],
  endpoints.length && ["endpoints", "Endpoints", endpoints.length],
  data.workflows && ["workflows", "Workflows", data.workflows],
  entities.length && ["entities", "Entities", entities.length],
  data.hasRules && ["rules", "Rules", data.breaches],
  ["unused", "Unused", data.unused],
  changes && [
    "changes",
    "Changes",
    [changes.added, changes.changed, changes.removed].flat().length,
  ],
].filter(Boolean);

/** A screen is `{ stage, panel }`. Without a panel, the stage is wide. */
async function screenOf({ view, id }) {
  const has = (name) => view === name && SECTIONS.some(([section]) => section === name);
  if (has("endpoints")) return { stage: endpointsView() };
  if (has("changes")) return changesView();
  if (has("rules")) return { stage: rulesView() };
  if (has("unused")) return { stage: unusedView() };
  if (view === "unread") return { stage: unreadView() };
  const node = nodeWithId(id);
  let screen;
  if (has("workflows")) screen = workflowScreen(id);
  else if (has("services")) screen = servicesScreen(id);
  else if (node >= 0 && has("entities")) screen = { stage: entitiesView(node) };
  else if (node >= 0) screen = { stage: await nodeView(node, view), panel: panelOf(node) };
  return (
    screen ?? {
      stage: heading("Not in this graph", `Nothing here has the id ${id}. Try the search.`),
    }
  );
}

let lastPanel = {};

/** A node's panel stays as it is, with its unfolded lists, from one of its tabs to the next. */
function panelOf(node) {
  if (lastPanel.node !== node) lastPanel = { node, content: element("div", {}, nodePanel(node)) };
  return lastPanel.content;
}

async function nodeView(node, view) {
  if (node === ROOT) return [heading(data.name, purposeOf(ROOT)), unreadNote(), mapView(ROOT)];
  const lacks = { contents: !hasChildren(node), workflow: !workflowWithId(idOf(node)) };
  const tabs = Object.keys(TABS).filter((tab) => !lacks[tab]);
  const current = tabs.includes(view) ? view : (FIRST_TABS[sortOf(node)] ?? tabs[0]);
  await load(...(BLOCKS[current] ?? []));
  const tab = (name) =>
    element(
      "a",
      {
        href: addressOf(node, name),
        "data-key": name[0],
        "aria-current": name === current && "page",
      },
      name,
    );
  const ownName = (it) => (parentOf(it) < 0 ? labelOf(it) : labelIn(parentOf(it), it));
  const crumb = (outer) =>
    element(
      "a",
      { href: addressOf(outer), "data-key": outer === parentOf(node) && "u" },
      ownName(outer),
    );
  return [
    element(
      "div.heading",
      {},
      element("nav.crumbs", { "aria-label": "Path" }, ancestorsOf(node).map(crumb)),
      element("h1", {}, breakable(ownName(node))),
      element("nav.tabs", { "aria-label": "Views" }, tabs.map(tab)),
    ),
    TABS[current](node),
  ];
}

function showSections(view) {
  const current = SECTIONS.some(([name]) => name === view) ? view : "node";
  const link = ([name, title, count], at) =>
    element(
      "a",
      { href: address(name), "data-key": at + 1, "aria-current": name === current && "page" },
      title,
      count && element("span.count", {}, figure(count)),
    );
  byId("sections").replaceChildren(...SECTIONS.map(link));
}

async function show() {
  const [route, asked] = [currentRoute(), location.hash];
  if (route.id || route.view !== "node")
    await load("texts", "calls", ...(BLOCKS[route.view] ?? []));
  const screen = await screenOf(route);
  if (location.hash !== asked) return; // the reader went on meanwhile
  const [stage, panel] = [byId("stage"), byId("panel")];
  showSections(route.view);
  panel.hidden = !screen.panel;
  stage.replaceChildren(...element("div", {}, screen.stage).childNodes);
  if (screen.panel !== panel.firstChild) {
    panel.replaceChildren(...element("div", {}, screen.panel).childNodes);
    panel.scrollTop = 0;
  }
  stage.scrollTop = history.state?.scroll ?? 0;
  if (!history.state) scrollTo(0, 0); // in a narrow window, that is what scrolls
  stage.focus({ preventScroll: true });
  document.title = [...new Set([stage.querySelector("h1").textContent, data.name])].join(" · ");
}

byId("project").textContent = data.name;
// The stage scrolls, not the window, so the browser would not bring its place back by itself.
addEventListener(
  "click",
  () => history.replaceState({ scroll: byId("stage").scrollTop }, ""),
  true,
);
addEventListener("hashchange", show);
startSearch();
startKeys();
startConsole();
show();
