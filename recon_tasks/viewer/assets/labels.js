// The words that the page uses for nodes and edges.

import { counted } from "./collections.js";
import {
  ROOT,
  childrenOf,
  detailsOf,
  fileOf,
  idOf,
  isComponent,
  isEntity,
  isFile,
  isFolder,
  isInTree,
  kindOf,
  lineOf,
  nameOf,
  ofKind,
  parentOf,
  qualnameOf,
} from "./graph.js";

/** For each kind of edge: what its source does, and what its target has. */
export const RELATIONS = {
  calls: ["calls", "called by"],
  handled_by: ["handled by", "handles"],
  requests: ["requests", "requested by"],
  inherits: ["inherits", "inherited by"],
  overrides: ["overrides", "overridden by"],
  decorated_by: ["decorated by", "decorates"],
  relates_to: ["relates to", "related from"],
  reads_env: ["reads", "read by"],
  imports: ["imports", "imported by"],
  uses: ["uses", "used by"],
};
/** The same for the other kinds of step, and a word for a list of callers. */
const STEPS = {
  dispatch: ["calls the base of", "through the base"],
  constructs: ["constructs with", "by calling the class"],
  queued: ["queues", "queued"],
  signal: ["signals", "signal"],
  callback: ["calls back", "callback"],
  member: ["holds"],
  contains: ["lies in"],
  relinked: ["has a name rebound by"],
  names: ["names the field of"],
  relation: ["uses a relation to"],
  unlinked: ["may request"],
  docstring: ["reads the docstring of"],
};

export function wordsFor(via) {
  const [does = via.replaceAll("_", " "), has = does] = RELATIONS[via] ?? STEPS[via] ?? [];
  return [does, has];
}

/** The kind as shown: a data model is an entity, and a variable of a class is a field. */
export function sortOf(node) {
  const kind = kindOf(node);
  if (isEntity(node)) return "entity";
  if (isComponent(node)) return "component";
  return kind === "variable" && kindOf(parentOf(node)) === "class" ? "field" : kind;
}

/** A parameter of a route that is a pattern, such as `(?P<id>[0-9]+)`. */
const NAMED_GROUP = /\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\)/g;

export const routeOf = (node) => `${detailsOf(node).method} ${detailsOf(node).path}`;

/** The name within its folder or file: `models.py`, `User.save`, `GET /users`. */
export function labelOf(node) {
  const kind = kindOf(node);
  if (kind === "endpoint") return routeOf(node).replace(NAMED_GROUP, "<$1>");
  if (kind === "external") return qualnameOf(node);
  if (isFile(node)) return idOf(node).slice(idOf(node).lastIndexOf("/") + 1);
  if (isFolder(node) || kind === "section" || !isInTree(node)) return nameOf(node);
  return idOf(node).slice(idOf(fileOf(node)).length + 2);
}

/** The name within `outer`. */
export function labelIn(outer, node) {
  if (isFolder(outer)) return idOf(node).slice(idOf(outer).length).replace(/\/$/, "");
  return shortNameOf(node);
}

export const shortNameOf = (node) => (kindOf(node) === "endpoint" ? labelOf(node) : nameOf(node));

/** Where a node is: its file, a file's folder, or an external's package. */
export function homeOf(node) {
  if (!isInTree(node)) return detailsOf(node).package ?? "environment";
  if (node === ROOT) return "";
  return idOf(fileOf(node) === node ? parentOf(node) : fileOf(node)) || "./";
}

/** The last name in `homeOf`, or the last two where many files have that name. */
export function shortHomeOf(node) {
  return homeOf(node).match(/([^/]+\/)?(__init__|index)\.\w+$|[^/]*\/?$/)[0];
}

export function placeOf(node) {
  if (!isInTree(node)) return homeOf(node);
  return fileOf(node) === node ? idOf(node) : `${homeOf(node)}:${lineOf(node)}`;
}

/** What a node holds, in a few words. Of a folder's files, only those for which `counts` holds. */
export function sizeOf(node, counts = () => true) {
  const countOf = (kind) => ofKind(kind, node).filter(counts).length;
  if (isFolder(node)) {
    const modules = countOf("module");
    return modules ? counted(modules, "module") : counted(countOf("document"), "document");
  }
  const count = childrenOf(node).length;
  const noun = { module: "definition", document: "section", class: "member" }[kindOf(node)];
  return count && noun ? counted(count, noun) : "";
}
