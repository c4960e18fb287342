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

/** An arrow through `[x, y]` points, upright at each. Between points of one height, it hangs. */
export function uprightArrow(points) {
  const [[, top], [x, y]] = [points[0], points.at(-1)];
  const back = y > top ? -1 : 1;
  const stops = [...points.slice(0, -1), [x, y + back * 7]];
  const curves = stops.slice(1).map(([x2, y2], at) => {
    const [x1, y1] = stops[at];
    const half = y === top ? y + 22 : (y1 + y2) / 2;
    return `C${x1} ${half} ${x2} ${half} ${x2} ${y2}`;
  });
  const tip = `${x} ${y + back * 1.5}`;
  return `M${stops[0]}${curves.join("")}L${tip}m-3 ${back * 4}L${tip}l3 ${back * 4}`;
}

export function levelArrow(from, [x, y]) {
  return `${across(from, [x - 2, y])}m-5 -3.5l5 3.5l-5 3.5`;
}
