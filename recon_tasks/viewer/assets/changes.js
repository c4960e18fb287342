// With `--since`: what changed, and what that reaches.

import { element } from "./dom.js";
import { reachView } from "./impact.js";
import { shortHomeOf } from "./labels.js";
import { changes } from "./marks.js";
import { empty, heading, listing, plainRow, row } from "./parts.js";
import { reachOfChanges } from "./reach.js";

export function changesView() {
  const { since, added, changed, removed, unmapped } = changes;
  const title = heading(
    `Changes since ${since}`,
    "What was edited, and the code that depends on it.",
  );
  if (![added, changed, removed, unmapped].some((list) => list.length)) {
    return { stage: [title, empty("Nothing has changed.")] };
  }
  const nodeRow = (node) => row(node, { note: shortHomeOf(node) });
  return {
    stage: [
      title,
      element(
        "div.reach",
        {},
        reachView(reachOfChanges(), (node) => node),
      ),
    ],
    panel: [
      listing("Changed", changed, nodeRow, 16),
      listing("Added", added, nodeRow, 16),
      listing("Removed", removed, nodeRow, 16),
      listing("Files that recon does not read", unmapped, (path) => plainRow(path)),
    ],
  };
}
