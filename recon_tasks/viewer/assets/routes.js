// The address after `#` is the whole state of the page: `#/view/id?filter`.

import { idOf, kindOf } from "./graph.js";

export function address(view, id = "") {
  const escaped = encodeURIComponent(id).replaceAll("%2F", "/").replaceAll("%3A", ":");
  return `#/${view}${escaped && "/"}${escaped}`;
}

export function addressOf(node, view = "node") {
  return address(kindOf(node) === "page" ? "workflows" : view, idOf(node));
}

export function currentRoute() {
  const [path, filter = ""] = location.hash.split("?");
  const [, view, ...rest] = path.split("/");
  return { view: view || "node", id: decoded(rest.join("/")), filter: decoded(filter) };
}

/** Put a list's filter into the address, so that going back or reloading finds it. */
export function keepFilter(filter) {
  const [path] = location.hash.split("?");
  history.replaceState(history.state, "", filter ? `${path}?${encodeURIComponent(filter)}` : path);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a stray `%` was typed by hand
  }
}
