// The address after `#` is the whole state of the page: `#/view/id`.

import { idOf } from "./graph.js";

export function address(view, id = "") {
  const escaped = encodeURIComponent(id).replaceAll("%2F", "/").replaceAll("%3A", ":");
  return `#/${view}${escaped && "/"}${escaped}`;
}

export function addressOf(node, view = "node") {
  return address(view, idOf(node));
}

export function currentRoute() {
  const [, view, ...rest] = location.hash.split("/");
  let id = rest.join("/");
  try {
    id = decodeURIComponent(id);
  } catch {
    // A stray `%` was typed by hand: the id stands as it is.
  }
  return { view: view || "node", id };
}
