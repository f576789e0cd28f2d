// A stack worth an amount. The view gives only the amount, so it is drawn in the fewest usual chips.

import { placed, svg } from "../core/dom.js";

const DENOMINATIONS = [500000, 100000, 50000, 10000, 2500, 500, 250, 100];
const TALLEST = 8;

function chipsFor(cents) {
  const chips = [];
  let left = cents;
  while (left > 0 && chips.length < TALLEST) {
    chips.push(DENOMINATIONS.find((value) => value <= left) ?? DENOMINATIONS.at(-1));
    left -= chips.at(-1);
  }
  return chips;
}

export function drawStack(cents, x, y, scale) {
  const chips = chipsFor(cents).map((value, level) => placed(((level * 7) % 3) - 1, -7 * level, 1, drawChip(value)));
  return placed(x, y, scale, chips);
}

function drawChip(value) {
  return svg(
    "g",
    { class: `chip chip-${value}` },
    svg("path", { class: "edge", d: "M-38 0v7a38 22 0 0 0 76 0V0z" }),
    svg("path", { class: "edge-spots", d: "M-38 3.5a38 22 0 0 0 76 0", pathLength: 12 }),
    svg("ellipse", { class: "top", rx: 38, ry: 22 }),
    svg("ellipse", { class: "top-spots", rx: 33, ry: 18.5, pathLength: 24 }),
    svg("ellipse", { class: "inlay", rx: 20, ry: 11 }),
  );
}
