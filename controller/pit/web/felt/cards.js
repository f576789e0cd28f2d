// Playing cards, with an index big enough to read when the next card covers the rest.

import { classes, placed, svg } from "../core/dom.js";

export const CARD = { width: 88, height: 122, indexWidth: 37, indexHeight: 68 };

// Drawn rather than typed, because tablets turn the suit characters into emoji. Each is 20 across, about the origin.
const SUITS = {
  S: ["spades", "M0-10C3-5 9-2 9 3c0 4-5 6-8 2 0 2 1 4 3 5h-8c2-1 3-3 3-5-3 4-8 2-8-2 0-5 6-8 9-13z"],
  H: ["hearts", "M0 10C-3 5-10 1-10-4c0-6 8-8 10-1 2-7 10-5 10 1 0 5-7 9-10 14z"],
  D: ["diamonds", "M0-10Q3-4 8 0 3 4 0 10-3 4-8 0-3-4 0-10z"],
  C: ["clubs", "M-3-2a4.6 4.6 0 1 1 6 0 4.6 4.6 0 1 1-2 6c0 3 1 5 3 6h-8c2-1 3-3 3-6a4.6 4.6 0 1 1-2-6z"],
};

// The heights, from -1 to 1, of the pips in the two side columns and in the middle one.
const PIPS = {
  2: [[], [-1, 1]],
  3: [[], [-1, 0, 1]],
  4: [[-1, 1], []],
  5: [[-1, 1], [0]],
  6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]],
  8: [[-1, 0, 1], [-0.5, 0.5]],
  9: [[-1, -0.36, 0.36, 1], [0]],
  T: [[-1, -0.36, 0.36, 1], [-0.68, 0.68]],
};

const HEADGEAR = {
  J: "M-13 8q-2-16 12-15 6-8 14-8-1 6-6 10 7 4 6 13z",
  Q: "M-12 8l-3-14 7 6 2-10 3 6 3-10 3 10 3-6 2 10 7-6-3 14z",
  K: "M-13 8l-2-18 8 8 5-8v-3h-3v-3h3v-3h4v3h3v3h-3v3l5 8 8-8-2 18z",
};

const FACE = { x: 60, y: 61 };

export function cardName(card) {
  return card ? `${rankOf(card)} of ${SUITS[card[1]][0]}` : "unread card";
}

/** A card by itself, to stand among text. */
export function loneCard(card) {
  const frame = { class: "lone-card", viewBox: `-3 -3 ${CARD.width + 6} ${CARD.height + 8}` };
  return svg("svg", frame, drawCard({ card, certain: true }));
}

export function drawCard({ card, certain, set_aside }) {
  const name = `${cardName(card)}${set_aside ? ", set aside" : ""}`;
  const look = classes("card", card ? SUITS[card[1]][0] : "unread", !certain && "uncertain", set_aside && "aside");
  return svg(
    "g",
    { class: look, "data-card": card ?? "" },
    svg("title", {}, certain ? name : `${name}, perhaps in another hand`),
    svg("rect", { class: "shadow", x: -3, y: -1, width: CARD.width + 4, height: CARD.height + 5, rx: 10 }),
    svg("rect", { class: "stock", width: CARD.width, height: CARD.height, rx: 8 }),
    card ? [index(rankOf(card)), pip(card[1], 19, 53, 1.15), face(card)] : unreadFace(),
    set_aside && svg("path", { class: "strike", d: `M6 ${CARD.height - 6}L${CARD.width - 6} 6` }),
  );
}

function rankOf([rank]) {
  return rank === "T" ? "10" : rank;
}

function index(text) {
  const squeezed = text.length > 1 ? { textLength: 32, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("text", { class: "index", x: 19, y: 36, ...squeezed }, text);
}

function pip(suit, x, y, size) {
  return placed(x, y, size, svg("path", { d: SUITS[suit][1] }));
}

function face([rank, suit]) {
  if (rank === "A") return pip(suit, FACE.x, FACE.y + 4, 2.2);
  if (rank in HEADGEAR) return court(rank, suit);
  const [sides, middle] = PIPS[rank];
  const at = (column, row) => pip(suit, FACE.x + column * 12, FACE.y + row * 42, row > 0 ? -0.75 : 0.75);
  return [sides.map((row) => [at(-1, row), at(1, row)]), middle.map((row) => at(0, row))];
}

function court(rank, suit) {
  const half = (turn) => placed(FACE.x, FACE.y - 27 * turn, turn, svg("path", { class: "crown", d: HEADGEAR[rank] }));
  const panel = svg("rect", { class: "court", x: FACE.x - 20, y: 9, width: 40, height: 104, rx: 3 });
  return [panel, half(1), half(-1), pip(suit, FACE.x, FACE.y, 1.15)];
}

function unreadFace() {
  return [index("?"), svg("text", { class: "unread-word", x: CARD.width / 2, y: 104 }, "UNREAD")];
}
