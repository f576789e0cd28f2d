// A table's device faults, alerts and unverified items, each kind with its own look.

import { html, part } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { faultsOf } from "../core/store.js";
import { clockTime, evidence } from "../core/words.js";
import { createAlerts, labelled } from "./alerts.js";

export function createNotices(table) {
  const drawFaults = (statuses) => statuses.map((status) => drawFault(table, status));
  const faults = part("section", "faults", drawFaults, () => faultsOf(table));
  const unverified = part("section", "unverified-items", (items) => drawUnverified(table, items), () => table.unverified);
  const alerts = createAlerts();

  function update(current) {
    faults.refresh();
    alerts.update(current);
    unverified.refresh();
  }

  return { element: html("aside", "notices", faults.element, alerts.element, unverified.element), update };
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

function drawUnverified(table, items) {
  if (!items.length) return [];
  const heading = html("h2", "label", icon("unverified"), html("b", "", "Unverified"), "could not be checked");
  const rows = items.toReversed().map(({ t, box, message }) => {
    const when = html("time", "", clockTime(table, t));
    return html("li", "unverified", when, html("span", "", box && html("b", "", `Box ${box} · `), message));
  });
  return [heading, html("ul", "", rows)];
}
