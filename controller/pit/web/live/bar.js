// What every screen has above it: the way around, alerts elsewhere, sound, and the banner for a lost link.

import { tellRefusal } from "../actions/dialog.js";
import { place, request } from "../core/api.js";
import { button, classes, html, link, redrawing } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { chime, isBlocked, toll } from "../core/sound.js";
import { alertsOf, allTables, brokenLinks, isCalling, isCutOff, isUnrecorded, may, state } from "../core/store.js";
import { clockTime, counted } from "../core/words.js";

const showBar = redrawing(document.querySelector("nav"), drawBar);
const showBanner = redrawing(document.querySelector("#dead-link"), drawBanner);
let lostBefore = 0;

/** `connected` is whether this page hears its server, and `screen` is the one in view. */
export function updateBar(connected, screen, route) {
  const tables = allTables();
  const calling = tables.flatMap(alertsOf).filter(isCalling);
  const outage = connected ? outageBeyond(screen?.table) : ownOutage(tables);
  const lost = connected ? tables.filter((table) => isCutOff(table) || isUnrecorded(table)).length : Infinity;
  const elsewhere = route === "" ? [] : calling.filter(({ table }) => table !== screen?.table?.id);
  const cut = route === "" ? 0 : tables.filter(isCutOff).length;
  const faults = brokenLinks().filter(({ carries_tables }) => !carries_tables);
  const unrecorded = tables.filter(isUnrecorded).map(({ id }) => id);
  const news = { calling: elsewhere.length, cut, faults, unrecorded, blocked: isBlocked() };
  showBar({ route, me: state.me, one: tables.length === 1, ...news });
  showBanner(outage);
  document.body.dataset.link = outage ? "dead" : "live";
  const name = outage ? "NO LINK" : `${calling.length ? `(${calling.length}) ` : ""}${screen?.title}`;
  document.title = `${name} · Pitwatch`;
  if (calling.length && connected) chime();
  if (lost > lostBefore) toll();
  lostBefore = lost;
}

function ownOutage([table]) {
  const since = table ? `Nothing below has been updated since ${clockTime(table, table.now)}. ` : "";
  return ["Pitwatch", `${since}Watch the game yourself. Reconnecting…`];
}

function outageBeyond(table) {
  const broken = brokenLinks().find(({ carries_tables }) => carries_tables);
  if (broken) return [`the ${broken.name}`, `No table's news can reach this screen. ${broken.problem}`];
  return table && !table.reachable ? [table.id, "What is below is out of date. Watch the table yourself."] : null;
}

function drawBanner(outage) {
  return outage && [html("strong", "", `No link to ${outage[0]}`), html("span", "", outage[1])];
}

function drawBar({ route, me, one, calling, cut, faults, unrecorded, blocked }) {
  const tab = (name, label) => link(place(name), classes("tab", route === name && "current"), label);
  return [
    html("b", "brand", "Pitwatch"),
    tab("", one ? "Table" : "Floor"),
    may("review") && [tab("history", "History"), tab("reports", "Reports")],
    html("span", "spacer"),
    calling > 0 && link(place(""), "pill violation", icon("violation"), counted(calling, "new alert")),
    cut > 0 && link(place(""), "pill cut", icon("cut"), `${counted(cut, "table")} with no link`),
    blocked && button([icon("muted"), "Sound is blocked: tap to allow"], null, "pill warning"),
    me && html("span", "me", `${me.name} · ${me.role}`),
    me && me.role !== "display" && button("Sign out", signOut, "tab"), // a stray touch must not blind a wall display
    faults.map(({ name, problem }) => html("p", "server-fault fault", icon("fault"), `Fault on the ${name}: ${problem}`)),
    unrecorded.length > 0 && drawUnrecorded(unrecorded),
  ];
}

function drawUnrecorded(ids) {
  const advice = "Alerts still show and can be acknowledged, but may be lost. Note them on paper, and call a technician.";
  return html("p", "server-fault unrecorded", icon("fault"), html("span", "", html("b", "", `NOT RECORDING: ${ids.join(", ")}. `), advice));
}

function signOut() {
  request("DELETE", "api/session").then(() => location.replace("sign-in"), tellRefusal);
}
