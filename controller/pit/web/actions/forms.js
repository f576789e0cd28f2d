// Each action's form: its `fields`, and how to `read` the action from them. A `routine` one needs no reason.
// An `obstacle` is told in place of the form, so that nobody fills one in for nothing.

import { control, field, html } from "../core/dom.js";
import { cardName, loneCard } from "../felt/cards.js";

const OUTCOMES = {
  upheld: "Upheld: it happened, and stands",
  corrected: "Corrected: it happened, and was put right",
  mistaken: "Mistaken: the alert was wrong",
};
const RANKS = [..."A23456789TJQK"].map((rank) => [rank, rank.replace("T", "10")]);
const SUITS = Object.entries({ S: "Spades", H: "Hearts", D: "Diamonds", C: "Clubs" });
const FLAGS = Object.entries({ stolen: "Stolen", counterfeit: "Counterfeit", withdrawn: "Withdrawn", "": "Lift the flag" });

export const FORMS = {
  resolve: {
    label: "Resolve",
    hint: ({ alert }) => alert.message,
    fields: () => choice("Outcome", "outcome", Object.entries(OUTCOMES), "stacked"),
    read: ({ outcome }, { alert }) => ({ alert: alert.id, outcome }),
  },
  card_entered: {
    label: "Enter a card",
    obstacle: ({ view }) => !cardsOf(view).length && "No cards are on the layout. For a round that has just ended, open its replay.",
    hint: () => "For a card that the shoe did not read, or read wrongly. The round is judged again.",
    fields: ({ view }) => [whichCard(view), choice("Its rank", "rank", RANKS), choice("Its suit", "suit", SUITS)],
    read: ({ drawn, rank, suit }) => ({ drawn: Number(drawn), card: rank + suit }),
  },
  void_round: {
    label: "Void round",
    obstacle: ({ view }) => typeof view?.round_start !== "number" && "No round is on the layout, so there is nothing to void.",
    hint: () => "Nothing more in the round now in play is judged. This cannot be undone.",
    read: (_, { view }) => ({ round_start: view.round_start }),
  },
  one_more_round: {
    label: "One more round",
    hint: () => "Directs one more round from this shoe, although the cutting card has come out.",
  },
  dealer_change: {
    label: "Change dealer",
    routine: true,
    hint: () => "Rounds from now on are recorded under the new dealer.",
    fields: () => [
      input("New dealer", { name: "dealer", maxLength: 40 }),
      input("Cards to be burnt", { name: "burn_cards", type: "number", min: 0, max: 10, value: 0 }),
    ],
    read: ({ dealer, burn_cards }) => ({ dealer, burn_cards: Number(burn_cards) }),
  },
  limits: {
    label: "Change limits",
    hint: () => "They apply from the next round.",
    fields: ({ settings }) => [dollars("Minimum ($)", "min", settings.min), dollars("Maximum ($)", "max", settings.max)],
    read({ min, max }) {
      if (Number(min) > Number(max)) throw new Error("The minimum is more than the maximum.");
      return { min: Math.round(min * 100), max: Math.round(max * 100) };
    },
  },
  flag_chip: {
    label: "Flag a chip",
    hint: () => "This holds at this table only: no other table will notice the chip. To bar it everywhere, have it flagged in each table's chip register.",
    fields: () => [input("The chip's tag number (UID)", { name: "uid", maxLength: 64 }), choice("Flag", "flag", FLAGS)],
    read: ({ uid, flag }) => ({ uid, flag }),
  },
  open_table: { label: "Open table", routine: true, hint: () => "Records that the table is open for play." },
  close_table: { label: "Close table", routine: true, hint: () => "Records that play at the table has ended." },
};

function input(label, properties) {
  return field(label, control("input", { required: true, autocomplete: "off", ...properties }));
}

function dollars(label, name, cents) {
  return input(label, { name, type: "number", min: 0.01, step: 0.01, value: cents / 100 });
}

function choice(legend, name, options, className = "") {
  const radio = (value) => control("input", { type: "radio", name, value, required: true });
  const labels = options.map(([value, ...label]) => html("label", "option", radio(value), label));
  return html("fieldset", className, html("legend", "", legend), labels);
}

function cardsOf(view) {
  const held = (holder, hands) => hands.flatMap(({ cards }) => cards.map((card) => ({ ...card, holder })));
  return view ? [...view.boxes.flatMap(({ box, hands }) => held(`Box ${box}`, hands)), ...held("Dealer", [view.dealer])] : [];
}

function whichCard(view) {
  const cards = cardsOf(view);
  const options = cards.map(({ drawn, card, holder }) => [drawn, loneCard(card), holder]);
  const element = choice("Which card", "drawn", options, "pictured");
  element.querySelectorAll("input").forEach((radio, i) => (radio.ariaLabel = `${cards[i].holder}: ${cardName(cards[i].card)}`));
  const unread = cards.findIndex(({ card }) => card === null);
  if (unread >= 0) element.querySelectorAll("input")[unread].checked = true;
  return element;
}
