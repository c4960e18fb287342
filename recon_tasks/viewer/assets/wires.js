// Draw lines between elements that CSS has laid out.

import { element, shape } from "./dom.js";

/**
 * A diagram of `content`, with the shapes from `draw(boxOf)` behind it. `boxOf` measures an
 * element. The diagram is drawn again when its size changes, and on the event "redraw".
 */
export function wired(selector, content, draw) {
  const canvas = shape("svg.wires", { "aria-hidden": "true" });
  const diagram = element(`${selector}.wired`, { onredraw: redraw }, canvas, content);
  new ResizeObserver(redraw).observe(diagram);
  return diagram;

  function redraw() {
    const origin = diagram.getBoundingClientRect();
    const boxOf = (inner) => {
      const { x, y, width, height } = inner.getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    canvas.replaceChildren(...draw(boxOf));
  }
}

export const middleX = (box) => box.left + box.width / 2;
export const middleY = (box) => box.top + box.height / 2;

/** A curve that leaves and arrives level, from one `[x, y]` to another. */
export function across([x1, y1], [x2, y2]) {
  const half = (x1 + x2) / 2;
  return `M${x1} ${y1}C${half} ${y1} ${half} ${y2} ${x2} ${y2}`;
}

/** An arrow that leaves and arrives upright. Between cards of one row, it hangs below them. */
export function uprightArrow([x1, y1], [x2, y2], pointsDown) {
  const bend = Math.max(Math.min(Math.abs(y2 - y1) / 2, 90), 20);
  const back = pointsDown ? -1 : 1;
  const leave = y1 + (pointsDown || y1 === y2 ? bend : -bend);
  const end = y2 + back * 2;
  const curve = `M${x1} ${y1}C${x1} ${leave} ${x2} ${y2 + back * bend} ${x2} ${end}`;
  return `${curve}m-3.5 ${back * 5}L${x2} ${end}l3.5 ${back * 5}`;
}

export function levelArrow(from, [x, y]) {
  return `${across(from, [x - 2, y])}m-5 -3.5l5 3.5l-5 3.5`;
}
