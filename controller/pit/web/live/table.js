// One table's screen: heading, step of the procedure, layout, actions and notices.

import { tableButtons } from "../actions/buttons.js";
import { classes, html, part } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertsOf, isOnLayout, isStanding, lostSources, state } from "../core/store.js";
import { ago, clockTime, counted, deed, money, verifiedBoxes } from "../core/words.js";
import { createLayout } from "../felt/layout.js";
import { createNotices } from "./notices.js";
import { statusOf } from "./status.js";

const ACTION_SHOWN_SECONDS = 120;

export function createTableScreen(table) {
  const layout = createLayout(table.settings.boxes);
  const notices = createNotices(table);
  const parts = [
    part("div", "heading", () => drawHeading(table), () => table.settings),
    part("div", "status-slot", drawStatus, (alerts) => statusOf(table, alerts)),
    part("dl", "readings", drawReadings, () => readingsOf(table)),
    part("ol", "steps", drawSteps, () => table.view?.step ?? null),
    part("ul", "devices", (devices) => devices.map(drawDevice), () => table.devices),
    part("p", "remarks", (remarks) => remarks.map((text) => html("span", "", text)), () => remarksOf(table)),
    part("div", "buttons toolbar", () => tableButtons(table.id), () => [table.closed, state.me]),
  ];
  const [heading, status, readings, steps, devices, remarks, toolbar] = parts.map(({ element }) => element);
  const element = html(
    "div",
    "table-screen",
    html("header", "", heading, readings),
    status,
    html("section", "play", steps, html("div", "layout-frame", layout.element, devices), remarks, toolbar),
    notices.element,
  );

  function update() {
    const alerts = alertsOf(table);
    const breaches = alerts.filter((one) => one.kind === "violation" && isStanding(one) && isOnLayout(table, one));
    for (const { refresh } of parts) refresh(alerts);
    layout.show(table.view, { flagged: breaches.map(({ box }) => box), lost: lostSources(table) });
    notices.update(alerts);
  }

  return { element, update, title: table.id, table, boxes: table.settings.boxes };
}

function drawHeading({ settings, rules_title, adaptation }) {
  const limits = `${money(settings.min)} to ${money(settings.max)} · ${counted(settings.decks, "deck")}`;
  const rules = html("p", "rules", rules_title, adaptation && html("span", "adaptation", "Adaptation"));
  return [html("h1", "", settings.id), html("div", "terms", rules, html("p", "", limits))];
}

function drawStatus({ kind, text, also }) {
  return html("p", `status ${kind}`, icon(kind), text, also && html("small", "", `and ${also}`));
}

function readingsOf(table) {
  return {
    Dealer: table.dealer || "Not named",
    "Last card": table.last_card === null ? "None yet" : ago(table, table.last_card),
    "Table time": clockTime(table, table.now),
  };
}

export function drawReadings(readings) {
  return Object.entries(readings).map(([name, value]) => html("div", "", html("dt", "", name), html("dd", "", value)));
}

export function drawSteps(current) {
  // Losing the round is no stage of it, so that step shows only while it lasts.
  const shown = Object.entries(state.steps).filter(([step]) => (step === "unfollowed") === (current === "unfollowed"));
  return shown.map(([step, words]) => html("li", classes(step === current && "current"), words));
}

function drawDevice({ device, ok }) {
  return html("li", classes(!ok && "fault"), icon(ok ? "resolved" : "fault"), ok ? device : `${device}: fault`);
}

function remarksOf({ view, last_round, actions, now }) {
  const cards = view ? [view.dealer, ...view.boxes.flatMap(({ hands }) => hands)].flatMap((hand) => hand.cards) : [];
  const action = actions.findLast(({ alert, t }) => alert === undefined && now - t < ACTION_SHOWN_SECONDS);
  return [
    view?.shuffle_due && "Shuffle due",
    cards.some(({ certain }) => !certain) && "Dashed card: may belong to another hand",
    cards.some(({ card }) => card === null) && "Dark card: not read",
    cards.some(({ set_aside }) => set_aside) && "Struck card: set aside",
    last_round && `Last round: ${verifiedBoxes(last_round)}`,
    action && deed(action),
  ].filter(Boolean);
}
