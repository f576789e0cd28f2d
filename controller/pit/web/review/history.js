// Past alerts, unverified items, staff actions and rounds, newest first.

import { place, query } from "../core/api.js";
import { html, link } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { isStanding } from "../core/store.js";
import { citation, dateOf, deed, money, owed, timeOf, verifiedBoxes } from "../core/words.js";
import { filterForm, select, tableAndDates, typed } from "./filters.js";
import { load } from "./loading.js";
import { roundPlace } from "./stories.js";

const MOST_ROWS = 1000;
const SHOWN = Object.entries({ alerts: "Alerts", unverified: "Unverified", actions: "Staff actions", rounds: "Rounds" });
const STATES = ["open", "acknowledged", "resolved", "upheld", "corrected", "mistaken"];
const ANY = ["", "Any"];

export function createHistoryScreen({ asked, ...values }) {
  const form = filterForm(
    "history",
    values,
    select("Look for", "show", SHOWN),
    tableAndDates(),
    typed("Dealer or staff", "person"),
    select("Box", "box", [ANY, ...[..."123456789"].map((box) => [box, box])]),
    select("State", "state", [ANY, ...STATES.map((name) => [name, name[0].toUpperCase() + name.slice(1)])]),
    typed("Words or code", "text"),
  );
  form.onchange = () => (form.elements.state.disabled = form.elements.show.value !== "alerts");
  form.onchange();
  const results = html("div", "results");
  const leave = load(results, `api/history?${query(values)}`, (found) => drawResults(found, values));
  return { element: html("div", "review-screen", form, results), leave, title: "History" };
}

function drawResults({ rows, more, unread }, values) {
  const longer = link(place("history", { ...values, limit: MOST_ROWS }), "button", "Show more");
  return [
    unread.length > 0 && html("p", "problem", `Missing here, because no journal could be read: ${unread.join(", ")}`),
    rows.length ? html("ol", "rows", rows.map(drawRow)) : html("p", "waiting", "Nothing matches."),
    more && html("p", "waiting", rows.length < MOST_ROWS ? longer : "There is more. Narrow the dates to see it."),
  ];
}

function drawRow(row) {
  const { kind, title, text, outcome } = describe(row);
  const { box, dealer, id } = row.subject ?? row;
  const replay = roundPlace({ ...row, id: row.alerts?.[0]?.id ?? id });
  return html(
    "li",
    `row ${kind}`,
    html("time", "", html("b", "", timeOf(row.time)), dateOf(row.time)),
    html("span", "", html("b", "", row.table, box && ` · Box ${box}`), dealer),
    html("span", "what", html("b", "", icon(kind), title), text),
    html("span", "outcome", outcome),
    replay ? link(replay, "button", "Replay") : html("span", ""),
  );
}

function describe(row) {
  if (row.type) return { kind: "resolved", title: deed({ ...row, why: "" }), text: row.subject?.title, outcome: row.why };
  if (row.kind === "unverified") return { kind: row.kind, title: "Unverified", text: row.message };
  if (row.kind === "round") return describeRound(row);
  const answer = row.resolved ?? row.acknowledged;
  const fate = [row.correction && "Put right on the felt", answer ? deed(answer) : "Not acknowledged"];
  return {
    kind: row.kind,
    title: row.amount && isStanding(row) ? `${row.title} · ${owed(row.amount)}` : row.title,
    text: row.kind === "violation" ? `${row.message} (${citation(row)})` : row.message,
    outcome: fate.filter(Boolean).join(". "),
  };
}

function describeRound(round) {
  const standing = round.alerts.filter(({ outcome }) => outcome !== "mistaken").map(({ kind }) => kind);
  const results = netOf(round);
  return {
    kind: ["violation", "warning"].find((kind) => standing.includes(kind)) ?? (results ? "calm" : "unverified"),
    title: results ? `Round, ${verifiedBoxes(round)}` : "Round with no result",
    text: results || round.message,
    outcome: round.alerts.map(({ title, outcome }) => (outcome ? `${title} (${outcome})` : title)).join(" · "),
  };
}

function netOf({ net }) {
  const result = (cents) => (cents ? `${cents > 0 ? "wins" : "loses"} ${money(cents)}` : "stands off");
  return Object.entries(net).map(([box, cents]) => `Box ${box} ${result(cents)}`).join(" · ");
}
