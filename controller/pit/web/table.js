// One table's screen: heading, step of the procedure, layout and notices.

import { classes, html, redrawing } from "./dom.js";
import { icon } from "./icons.js";
import { createLayout } from "./layout.js";
import { createNotices } from "./notices.js";
import { alertsOf, faultsOf, isOnLayout, isRecent, lostSources } from "./store.js";
import { ago, clockTime, counted, money } from "./words.js";

export function createTableScreen(table, steps) {
  const layout = createLayout(table.settings.boxes);
  const notices = createNotices(table);
  const parts = [
    part("div", "status-slot", drawStatus, (alerts) => statusOf(table, alerts)),
    part("dl", "readings", drawReadings, () => readingsOf(table)),
    part("ol", "steps", (step) => drawSteps(steps, step), () => table.view?.step ?? null),
    part("p", "remarks", (remarks) => remarks.map((text) => html("span", "", text)), () => remarksOf(table)),
  ];
  const [status, readings, stepList, remarks] = parts.map(({ element }) => element);
  const element = html(
    "div",
    "table-screen",
    html("header", "", drawHeading(table), readings),
    status,
    html("section", "play", stepList, html("div", "layout-frame", layout.element), remarks),
    notices.element,
  );

  function update() {
    const alerts = alertsOf(table);
    const breaches = alerts.filter((one) => one.kind === "violation" && !one.correction && isOnLayout(table, one));
    for (const { refresh } of parts) refresh(alerts);
    layout.show(table.view, { flagged: breaches.map(({ box }) => box), lost: lostSources(table) });
    notices.update(alerts);
  }

  return { element, update };
}

function part(tag, className, draw, read) {
  const element = html(tag, className);
  const show = redrawing(element, draw);
  return { element, refresh: (alerts) => show(read(alerts)) };
}

function drawHeading({ settings, rules_title, adaptation }) {
  const limits = `${money(settings.min)} to ${money(settings.max)} · ${counted(settings.decks, "deck")}`;
  const rules = html("p", "rules", rules_title, adaptation && html("span", "adaptation", "Adaptation"));
  return [html("h1", "", settings.id), html("div", "terms", rules, html("p", "", limits))];
}

/** The one thing to know from across the pit. */
function statusOf(table, alerts) {
  const recent = alerts.filter((alert) => !alert.correction && isRecent(table, alert));
  const violations = recent.filter(({ kind }) => kind === "violation");
  const faults = faultsOf(table);
  const faulty = faults.length > 0 && counted(faults.length, "device fault");
  if (violations.length) return { kind: "violation", text: counted(violations.length, "new violation"), also: faulty };
  if (faulty) return { kind: "fault", text: faulty };
  if (recent.length) return { kind: "warning", text: counted(recent.length, "new warning") };
  if (table.view?.step === "unfollowed") return { kind: "unverified", text: "Round not followed" };
  return { kind: "calm", text: "Watching" };
}

function drawStatus({ kind, text, also }) {
  return html("p", `status ${kind}`, icon(kind), text, also && html("small", "", `and ${also}`));
}

function readingsOf(table) {
  return {
    Dealer: table.view?.dealer_name || "Not named",
    "Last card": table.last_card === null ? "None yet" : ago(table, table.last_card),
    "Table time": clockTime(table, table.now),
  };
}

function drawReadings(readings) {
  return Object.entries(readings).map(([name, value]) => html("div", "", html("dt", "", name), html("dd", "", value)));
}

function drawSteps(steps, current) {
  // Losing the round is no stage of it, so that step shows only while it lasts.
  const shown = Object.entries(steps).filter(([step]) => (step === "unfollowed") === (current === "unfollowed"));
  return shown.map(([step, words]) => html("li", classes(step === current && "current"), words));
}

function remarksOf({ view, lists }) {
  const cards = view ? [view.dealer, ...view.boxes.flatMap(({ hands }) => hands)].flatMap((hand) => hand.cards) : [];
  return [
    view?.shuffle_due && "Shuffle due",
    cards.some(({ certain }) => !certain) && "Dashed card: may belong to another hand",
    cards.some(({ card }) => card === null) && "Dark card: not read",
    ...lists.rounds.map(lastRound),
  ].filter(Boolean);
}

function lastRound({ verified }) {
  const boxes = `${verified.length > 1 ? "boxes" : "box"} ${verified.join(", ")}`;
  return `Last round: ${verified.length ? `settlement verified on ${boxes}` : "no settlement verified"}`;
}
