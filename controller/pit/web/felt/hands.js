// Lays hands out in a given room, as large as they fit, with every card's index showing.

import { CARD, drawCard } from "./cards.js";
import { classes, placed, svg } from "../core/dom.js";

const TOTAL_HEIGHT = 46;
const ROW_LENGTHS = [8, 7, 6, 5, 4, 3];

/** The hands stand one above another, centred on the foot of the room. */
export function drawHands(hands, room) {
  const dealt = hands.filter(({ cards }) => cards.length);
  if (!dealt.length) return null;
  const fits = ROW_LENGTHS.map((perRow) => fit(dealt, perRow, room));
  const { perRow, scale, height } = fits.reduce((best, other) => (other.scale > best.scale ? other : best));
  let y = -height;
  const drawn = dealt.map((hand) => {
    const top = y;
    y += sizeOf(hand, perRow).height;
    return placed(0, top, 1, drawHand(hand, perRow));
  });
  return placed(room.x, room.foot, scale, drawn);
}

function fit(hands, perRow, room) {
  const sizes = hands.map((hand) => sizeOf(hand, perRow));
  const width = Math.max(...sizes.map((size) => size.width));
  const height = sizes.reduce((sum, size) => sum + size.height, 0);
  return { perRow, height, scale: Math.min(room.maxScale, room.width / width, room.height / height) };
}

function sizeOf({ cards }, perRow) {
  return {
    width: CARD.width + CARD.indexWidth * (Math.min(cards.length, perRow) - 1),
    height: TOTAL_HEIGHT + CARD.height + CARD.indexHeight * (Math.ceil(cards.length / perRow) - 1),
  };
}

function drawHand(hand, perRow) {
  const { width, height } = sizeOf(hand, perRow);
  const cards = hand.cards.map((card, i) =>
    placed(CARD.indexWidth * (i % perRow) - width / 2, CARD.indexHeight * Math.floor(i / perRow), 1, drawCard(card)),
  );
  const look = classes("total", hand.total > 21 && "bust", hand.blackjack && "blackjack");
  return svg("g", { class: "hand" }, cards, drawTag(0, height - TOTAL_HEIGHT + 16, totalOf(hand), look, 30));
}

function totalOf({ cards, total, soft, blackjack, doubled }) {
  const doubt = cards.every(({ certain }) => certain) ? "" : "?";
  if (total === null) return "?";
  if (blackjack) return `Blackjack${doubt}`;
  if (total > 21) return `Bust ${total}${doubt}`;
  return `${soft ? "Soft " : ""}${total}${doubt}${doubled ? " dbl" : ""}`;
}

/** Text on a rounded plate, centred on (x, y). Long text is set smaller, to stay within one box's width. */
export function drawTag(x, y, text, look, size) {
  const width = size * (0.56 * text.length + 0.9);
  const plate = svg("rect", { x: -width / 2, y: -size * 0.66, width, height: size * 1.32, rx: size * 0.66 });
  const words = svg("text", { y: size * 0.35, "font-size": size }, text);
  return placed(x, y, Math.min(1, 160 / width), svg("g", { class: `tag ${look}` }, plate, words));
}
