// The list of alerts, for one table or the floor.

import { answerButtons } from "../actions/buttons.js";
import { button, classes, html, keyedList, link, redrawing } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { isCalling, isRecent, isStanding, state } from "../core/store.js";
import { ago, citation, clockTime, deed, owed, today } from "../core/words.js";
import { fetchAhead, roundPlace } from "../review/stories.js";

const UNFOLDED = 2; // how many of the most pressing show in full without a tap
const PAGE = 50;

export function createAlerts() {
  const [list, footer] = [html("div", "alert-list"), html("div", "alert-footer")];
  list.setAttribute("aria-live", "polite");
  const element = html("section", "alerts", list, footer);
  const showRows = keyedList(list, keyOf, alertRow);
  const showFooter = redrawing(footer, drawFooter);
  let listed = PAGE;
  let first;

  function drawFooter([count]) {
    if (!count) return html("p", "no-alerts", "No alerts to resolve");
    return count > listed && button(`Show more (${count - listed} not listed)`, () => (listed += PAGE));
  }

  function update(alerts) {
    const top = alerts.slice(0, 1).filter(isCalling).map(keyOf)[0];
    if (top && top !== first) element.scrollTop = 0; // a list left scrolled down must not hide a new alert
    first = top;
    showRows(alerts.slice(0, listed));
    showFooter([alerts.length, listed]);
  }

  return { element, update };
}

function keyOf(alert) {
  return [alert.table, alert.id, alert.t, alert.state, alert.correction?.id, state.me?.role, today(state.tables.get(alert.table))].join(" ");
}

function kindOf(alert) {
  return alert.state === "resolved" ? "resolved" : alert.correction ? "corrected" : alert.kind;
}

function alertRow(alert) {
  const age = html("span", "age");
  const showAge = redrawing(age, (text) => text);
  const summary = drawSummary(alert, age);
  const detail = drawDetail(state.tables.get(alert.table), alert);
  const element = html("details", classes("alert", kindOf(alert)), summary, detail);
  Object.assign(element.dataset, { code: alert.code, state: alert.state });
  let tapped = false;
  summary.addEventListener("click", () => {
    tapped = true;
    if (!element.open) fetchAhead(alert);
  });

  function refresh(_, rank) {
    const table = state.tables.get(alert.table);
    showAge(ago(table, alert.t));
    element.classList.toggle("calling", isCalling(alert));
    element.classList.toggle("recent", isCalling(alert) && isRecent(table, alert));
    if (!tapped) element.open = rank < UNFOLDED && alert.state !== "resolved";
    if (rank < UNFOLDED && element.open && state.me?.role !== "display" && !document.hidden) fetchAhead(alert);
  }

  return { element, refresh };
}

function drawSummary(alert, age) {
  const where = [alert.table, alert.box && `Box ${alert.box}`].filter(Boolean).join(" · ");
  const answer = alert.resolved ?? alert.acknowledged;
  return html(
    "summary",
    "",
    html("span", "label", icon(kindOf(alert)), html("b", "", kindOf(alert)), html("span", "place", where), age),
    html("span", "title", alert.title),
    alert.amount && isStanding(alert) && html("span", "owed", owed(alert.amount)),
    answer && html("span", "answer", deed(answer)),
  );
}

function drawDetail(table, alert) {
  const { correction } = alert;
  const facts = [clockTime(table, alert.t), alert.dealer && `Dealer ${alert.dealer}`];
  if (alert.kind === "violation") facts.push(citation(alert));
  const adapted = alert.section && table.adaptation && html("span", "adaptation", "Adaptation");
  return html(
    "div",
    "detail",
    html("p", "message", alert.message),
    correction
      ? labelled(`Corrected at ${clockTime(table, correction.t)}`, correction.message)
      : labelled("House remedy", alert.remedy),
    html("p", "facts", facts.filter(Boolean).join(" · "), adapted),
    html("div", "buttons", answerButtons(alert), roundPlace(alert) && link(roundPlace(alert), "button", "Replay")),
  );
}

export function labelled(label, text) {
  return text && html("p", "labelled", html("b", "", label), " ", text);
}
