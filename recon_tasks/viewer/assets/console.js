// The page's answers as data, for the browser's console: `await recon.callers("app/db.py::save")`.

import { callsOf } from "./calls.js";
import { load } from "./data.js";
import { idOf, nodeWithId } from "./graph.js";
import { REACH_BLOCKS, listsOf, reach } from "./reach.js";

function question(answer) {
  return async (id) => {
    const node = nodeWithId(id);
    if (node < 0) throw new Error(`Nothing here has the id ${id}`);
    await load(...REACH_BLOCKS);
    return answer(node);
  };
}

export function startConsole() {
  const calls = (way) => question((node) => callsOf(node, way).map((it) => idOf(it.node)));
  const plain = ({ node, distance, certain }) => ({ id: idOf(node), depth: distance, certain });
  const impact = question((node) => {
    const lists = Object.entries(listsOf(reach(node)));
    return Object.fromEntries(lists.map(([name, steps]) => [name, steps.map(plain)]));
  });
  globalThis.recon = { callers: calls("callers"), callees: calls("callees"), impact };
}
