// The half-moon, seen from the players' side. It draws any view that it is given, live or not.

import { drawStack } from "./chips.js";
import { classes, html, redrawing, svg } from "../core/dom.js";
import { drawHands, drawTag } from "./hands.js";
import { money } from "../core/words.js";

const FELT = { width: 1400, height: 950 };
const BOX = { width: 184, height: 560 };
const BOX_ROOM = { x: 0, foot: 326, width: 172, height: 316, maxScale: 1.1 };
const DEALER_ROOM = { x: 0, foot: 232, width: 440, height: 226, maxScale: 1.35 };
const NO_HAND = { cards: [] };

/** A phone leaves out the `idle` boxes. */
export function createLayout(boxCount, idle = []) {
  const dealer = svg("svg", { class: "dealer", viewBox: "-230 0 460 232", "aria-label": "Dealer's hand" });
  const showDealer = redrawing(dealer, drawDealer);
  const boxes = Array.from({ length: boxCount }, (_, i) => createBox(i + 1, boxCount));
  for (const { number, element } of boxes) element.classList.toggle("idle", idle.includes(number));
  const element = html("div", "layout", drawFelt(), dealer, boxes.map((box) => box.element));

  /** `flagged` lists the boxes with a violation in this round, and `lost` the sources that are not being read. */
  function show(view, { flagged, lost }) {
    showDealer({ hand: view?.dealer ?? NO_HAND, blind: lost.includes("shoe") });
    for (const { number, showBox } of boxes) {
      showBox({
        ...(view?.boxes.find(({ box }) => box === number) ?? { box: number, hands: [] }),
        flagged: flagged.includes(number),
        betLost: lost.includes(`${number}.bet`),
        insuranceLost: lost.includes(`${number}.insurance`),
      });
    }
  }

  return { element, show };
}

function drawFelt() {
  const outline = "M16 16H1384V270A684 664 0 0 1 16 270z";
  const stops = ["centre", "edge"].map((name, offset) => svg("stop", { class: `felt-${name}`, offset }));
  return svg(
    "svg",
    { class: "felt", viewBox: `0 0 ${FELT.width} ${FELT.height}`, "aria-hidden": true },
    svg("radialGradient", { id: "baize", cy: 0.3, r: 0.75 }, stops),
    svg("path", { class: "rail", d: outline }),
    svg("path", { class: "baize", d: outline, fill: "url(#baize)" }),
    svg("path", { class: "print", d: "M410 18V110A290 240 0 0 0 990 110V18" }),
    svg("text", { class: "print-word", x: 700, y: 62 }, "DEALER"),
  );
}

function drawDealer({ hand, blind }) {
  return [drawHands([hand], DEALER_ROOM), blind && drawTag(0, 26, "Shoe lost", "lost", 30)];
}

function createBox(number, boxCount) {
  const viewBox = `${-BOX.width / 2} 0 ${BOX.width} ${BOX.height}`;
  const element = svg("svg", { class: "box", viewBox, "data-box": number, "aria-label": `Box ${number}` });
  const pitch = Math.min(1288 / boxCount, 230);
  const offset = ((boxCount + 1) / 2 - number) * pitch; // the dealer faces us, so the dealer's left is our right
  const foot = 290 + 645 * Math.sqrt(1 - (offset / 668) ** 2);
  element.style.setProperty("--width", Math.min(pitch, BOX.width) / FELT.width);
  element.style.setProperty("--centre", 0.5 + offset / FELT.width);
  element.style.setProperty("--foot", foot / FELT.height);
  return { number, element, showBox: redrawing(element, drawBox) };
}

function drawBox(box) {
  return svg(
    "g",
    { class: classes(box.in_play && "in-play", box.flagged && "flagged") },
    drawHands(box.hands, { ...BOX_ROOM, ...(hasInsurance(box) ? {} : { foot: 356, height: 346 }) }),
    drawSpot(box),
    hasInsurance(box) && drawInsurance(box),
    drawCaption(box),
    drawNumber(box),
  );
}

function hasInsurance({ insurance, insuranceLost }) {
  return insurance > 0 || insuranceLost;
}

function drawInsurance({ insurance, insuranceLost }) {
  if (insuranceLost) return drawTag(0, 343, "Ins. not read", "lost", 22);
  return drawTag(0, 343, `Ins. ${money(insurance)}`, "insurance", 24);
}

function drawSpot({ chips, betLost }) {
  const spot = svg("ellipse", { class: classes("spot", betLost && "lost"), cy: 416, rx: 64, ry: 42 });
  if (betLost) return [spot, drawTag(0, 416, "Not read", "lost", 24)];
  return [spot, chips > 0 && [drawStack(chips, 0, 414, 1), drawTag(0, 456, money(chips), "chips", 27)]];
}

function drawCaption({ wager, due = null }) {
  if (due === null) return wager > 0 && drawTag(0, 493, `Wager ${money(wager)}`, "wager", 22);
  if (due === 0) return drawTag(0, 493, "Stand-off", "due", 23);
  return drawTag(0, 493, `${due > 0 ? "Wins" : "Loses"} ${money(due)}`, classes("due", due > 0 && "wins"), 23);
}

function drawNumber({ box, flagged, in_play }) {
  const note = flagged ? " · Alert" : in_play ? " · Turn" : "";
  return drawTag(0, 535, `${box}${note}`, "number", 31);
}
