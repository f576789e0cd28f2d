// The floor: a tile for each table, trouble first, beside every alert that is not resolved.

import { place } from "../core/api.js";
import { html, keyedList, link, part, redrawing } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertsOf, allTables, faultsOf, isCalling, mostPressingFirst, state } from "../core/store.js";
import { counted, money } from "../core/words.js";
import { createAlerts } from "./alerts.js";
import { WORST_FIRST, statusOf } from "./status.js";

const ROOMY = 16; // the most tables whose tiles have room for detail
const MOST_COLUMNS = 13;
const TALLIES = { violation: "a violation", cut: "no link", fault: "a fault", warning: "a warning" };

export function createFloorScreen() {
  const grid = html("div", "tiles");
  const showTiles = keyedList(grid, ({ id }) => id, createTile);
  const heading = part("header", "", drawHeading, talliesOf);
  const alerts = createAlerts();
  const element = html("div", "floor-screen", heading.element, grid, html("aside", "notices", alerts.element));

  function update() {
    const tables = allTables();
    const tiles = tables.map(tileOf).sort((a, b) => WORST_FIRST.indexOf(a.kind) - WORST_FIRST.indexOf(b.kind));
    grid.classList.toggle("dense", tiles.length > ROOMY);
    grid.style.setProperty("--columns", columnsFor(tiles.length));
    showTiles(tiles);
    heading.refresh(tiles);
    alerts.update(mostPressingFirst(tables.flatMap(alertsOf).filter((alert) => alert.state !== "resolved")));
  }

  return { element, update, title: "Floor" };
}

function columnsFor(count) {
  return Math.min(MOST_COLUMNS, Math.max(2, Math.ceil(Math.sqrt(count > ROOMY ? count * 1.3 : count))));
}

function tileOf(table) {
  const alerts = alertsOf(table);
  const status = statusOf(table, alerts);
  const faulty = faultsOf(table).map(({ device }) => device);
  const news = alerts.find(isCalling)?.title;
  const notes = { violation: news, warning: news, fault: faulty.join(", "), closed: "" };
  const note = status.kind === "cut" ? "Watch it yourself" : (notes[status.kind] ?? state.steps[table.step]);
  const limits = `${money(table.settings.min)} to ${money(table.settings.max)}`;
  return { id: table.id, ...status, note, dealer: table.dealer, limits };
}

function createTile({ id }) {
  const element = link(place("table", { table: id }), "tile");
  const show = redrawing(element, drawTile);

  function refresh(tile) {
    element.className = `tile ${tile.kind}`;
    element.title = `${id}: ${tile.text}`;
    show(tile);
  }

  return { element, refresh };
}

function drawTile({ id, kind, text, also, note, dealer, limits }) {
  return [
    html("b", "tile-name", id),
    html("span", "tile-status", icon(kind), html("span", "", text, also && ` and ${also}`)),
    html("span", "tile-note", note),
    html("span", "tile-terms", html("span", "", dealer), html("span", "", limits)),
  ];
}

function talliesOf(tiles) {
  const counts = Object.keys(TALLIES).map((kind) => [kind, tiles.filter((tile) => tile.kind === kind).length]);
  return { total: tiles.length, counts: counts.filter(([, count]) => count) };
}

function drawHeading({ total, counts }) {
  const tally = (kind, text) => html("span", `tally ${kind}`, icon(kind), text);
  if (!total) return html("h1", "", "No table has reported yet");
  const tallies = counts.map(([kind, count]) => tally(kind, `${counted(count, "table")} with ${TALLIES[kind]}`));
  return [html("h1", "", counted(total, "table")), tallies.length ? tallies : tally("calm", "Nothing new")];
}
