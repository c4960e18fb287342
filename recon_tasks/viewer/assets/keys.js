// The keyboard, and the two buttons in the header.

import { sortedBy } from "./collections.js";
import { byId } from "./dom.js";
import { middleX, middleY } from "./wires.js";

const THEME = "recon theme";
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function startKeys() {
  const kept = stored((storage) => storage.getItem(THEME));
  if (kept) document.documentElement.dataset.theme = kept;
  byId("theme").addEventListener("click", switchTheme);
  byId("help").addEventListener("click", () => byId("keys").showModal());
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
    if (target.matches("input") && !(target.matches(".filter") && key === "ArrowDown")) return;
    if (key in DIRECTIONS && !byId("panel").contains(target)) move(DIRECTIONS[key]);
    else if (key === "/") byId("search").focus();
    else if (key === "?") byId("help").click();
    else if (key === "t") switchTheme();
    else if (/^[a-z\d]$/.test(key)) document.querySelector(`[data-key="${key}"]`)?.click();
    else return;
    event.preventDefault();
  });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  stored((storage) => storage.setItem(THEME, dataset.theme));
}

/** A sandbox may forbid storage. The theme then lasts only as long as the page. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Give the focus to the nearest link in a direction, preferring one that lies straight ahead. */
function move([dx, dy]) {
  const stops = [...byId("stage").querySelectorAll(":scope > :not(.heading) :is(a, button)")];
  if (!stops.includes(document.activeElement)) return stops[0]?.focus();
  const from = document.activeElement.getBoundingClientRect();
  const ahead = stops.flatMap((stop) => {
    const box = stop.getBoundingClientRect();
    const [x, y] = [middleX(box) - middleX(from), middleY(box) - middleY(from)];
    const along = x * dx + y * dy;
    const clearance = dx ? (box.width + from.width) / 2 : (box.height + from.height) / 2;
    return along >= clearance - 1 ? [{ stop, cost: along + Math.abs(dx ? y * 4 : x / 4) }] : [];
  });
  sortedBy(ahead, ({ cost }) => [cost])[0]?.stop.focus();
}
