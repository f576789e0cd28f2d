// Device faults, alerts and unverified items, each kind with its own look.

import { html, redrawing } from "./dom.js";
import { icon } from "./icons.js";
import { faultsOf, isRecent } from "./store.js";
import { ago, citation, clockTime, evidence, owed } from "./words.js";

const UNFOLDED = 2; // how many of the newest open alerts show in full without a tap

export function createNotices(table) {
  const [faults, alerts, unverified] = ["faults", "alerts", "unverified-items"].map((name) => html("section", name));
  const [list, footer] = [html("div", "alert-list"), html("div", "")];
  list.setAttribute("aria-live", "polite");
  alerts.append(list, footer);
  const showFaults = redrawing(faults, (statuses) => statuses.map((status) => drawFault(table, status)));
  const showAlerts = alertList(table, list);
  const showFooter = redrawing(footer, ([any, dropped]) => (any ? unlisted(dropped) : drawNoAlerts(table)));
  const showUnverified = redrawing(unverified, (data) => drawUnverified(table, ...data));
  let newest;

  function update(current) {
    if (current[0]?.id !== newest) alerts.scrollTop = 0; // a list left scrolled down must not hide a new alert
    newest = current[0]?.id;
    showFaults(faultsOf(table));
    showAlerts(current);
    showFooter([current.length > 0, table.dropped.alerts + table.dropped.warnings]);
    showUnverified([table.lists.unverified, table.dropped.unverified]);
  }

  return { element: html("aside", "notices", faults, alerts, unverified), update };
}

/** An alert keeps its element while it is listed, so that news disturbs no tap, focus or scrolling. */
function alertList(table, list) {
  let rows = new Map();
  return (alerts) => {
    const before = rows;
    rows = new Map(alerts.map((alert) => [keyOf(alert), before.get(keyOf(alert)) ?? alertRow(table, alert)]));
    for (const [key, row] of before) if (!rows.has(key)) row.element.remove();
    const unfolded = alerts.filter(({ correction }) => !correction).slice(0, UNFOLDED);
    let next = list.firstChild;
    for (const alert of alerts) {
      const row = rows.get(keyOf(alert));
      row.refresh(unfolded.includes(alert));
      if (row.element === next) next = next.nextSibling;
      else list.insertBefore(row.element, next);
    }
  };
}

function keyOf({ id, correction }) {
  return `${id} ${correction?.id}`;
}

function alertRow(table, alert) {
  const kind = alert.correction ? "corrected" : alert.kind;
  const age = html("span", "age");
  const showAge = redrawing(age, (text) => text);
  const summary = drawSummary(table, alert, kind, age);
  const element = html("details", `alert ${kind}`, summary, drawDetail(table, alert));
  element.dataset.code = alert.code;
  let tapped = false;
  summary.addEventListener("click", () => (tapped = true));

  function refresh(unfolded) {
    showAge(ago(table, alert.t));
    element.classList.toggle("recent", !alert.correction && isRecent(table, alert));
    if (!tapped) element.open = unfolded;
  }

  return { element, refresh };
}

function drawSummary(table, alert, kind, age) {
  const place = [table.settings.id, alert.box && `Box ${alert.box}`].filter(Boolean).join(" · ");
  return html(
    "summary",
    "",
    html("span", "label", icon(kind), html("b", "", kind), html("span", "place", place), age),
    html("span", "title", alert.title),
    alert.amount && !alert.correction && html("span", "owed", owed(alert.amount)),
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
  );
}

function labelled(label, text) {
  return text && html("p", "labelled", html("b", "", label), " ", text);
}

function drawFault(table, { t, device, problem, remedy, sources = [] }) {
  const since = html("span", "age", `since ${clockTime(table, t)}`);
  return html(
    "article",
    "fault",
    html("p", "label", icon("fault"), html("b", "", "Device fault"), html("span", "place", device), since),
    html("p", "message", problem),
    labelled("Not monitored", evidence(sources)),
    labelled("To fix", remedy),
  );
}

function drawUnverified(table, items, dropped) {
  if (!items.length) return [];
  const heading = html("h2", "label", icon("unverified"), html("b", "", "Unverified"), "could not be checked");
  const rows = items.toReversed().map(({ t, box, message }) => {
    const when = html("time", "", clockTime(table, t));
    return html("li", "unverified", when, html("span", "", box && html("b", "", `Box ${box} · `), message));
  });
  return [heading, html("ul", "", rows), unlisted(dropped)];
}

function drawNoAlerts(table) {
  return html("p", "no-alerts", `No alerts since ${clockTime(table, 0)}`);
}

function unlisted(count) {
  return count > 0 && html("p", "unlisted", `${count} earlier, no longer listed`);
}
