// Chooses the screen from the address, and keeps it up to date.

import { request } from "./core/api.js";
import { createLink } from "./core/link.js";
import { apply, state } from "./core/store.js";
import { updateBar } from "./live/bar.js";
import { createFloorScreen } from "./live/floor.js";
import { createTableScreen } from "./live/table.js";
import { createHistoryScreen } from "./review/history.js";
import { createReplayScreen } from "./review/replay.js";
import { createReportsScreen } from "./review/reports.js";

const REVIEWS = new Map([["round", createReplayScreen], ["history", createHistoryScreen], ["reports", createReportsScreen]]);
const DRAW_DELAY_MS = 30; // a burst of news is drawn once
const RENEW_MS = 3_600_000;

const follow = createLink({ onEvent, onDead, answers: identify });
let connected;
let route;
let screen;
let drawing;
let identified;

function navigate() {
  const [name, search] = location.hash.slice(1).split("?");
  route = { name, values: Object.fromEntries(new URLSearchParams(search)) };
  screen?.leave?.();
  screen = null;
  scrollTo(0, 0);
  follow(name === "table" ? route.values.table : undefined);
  if (connected !== undefined) draw();
}

function onEvent(event, data) {
  apply(event, data);
  if (event === "ready") connected = true;
  if (event === "heartbeat" && !(performance.now() - identified < RENEW_MS)) identify();
  const canWait = event === "finding"; // a floor makes many a second, and a heartbeat draws them
  if (connected && !canWait) drawing ??= setTimeout(draw, DRAW_DELAY_MS);
}

function onDead() {
  connected = false;
  updateBar(false, screen, route.name);
}

/** Asking also renews the cookie. A server that is down says nothing of whether the session stands. */
async function identify() {
  try {
    state.me = await request("GET", "api/session", null, AbortSignal.timeout(3000));
    identified = performance.now();
    return true;
  } catch (error) {
    if (error.status === 401) location.replace("sign-in");
    return false;
  }
}

function draw() {
  drawing = null;
  const table = tableInView();
  if (!screen || screen.table !== table || (screen.boxes && screen.boxes !== table.settings.boxes)) {
    screen = REVIEWS.get(route.name)?.(route.values) ?? (table ? createTableScreen(table) : createFloorScreen());
    document.querySelector("main").replaceChildren(screen.element);
  }
  screen.update?.();
  updateBar(connected, screen, route.name);
}

function tableInView() {
  if (REVIEWS.has(route.name)) return undefined;
  return state.tables.size === 1 ? [...state.tables.values()][0] : state.tables.get(route.values.table);
}

await identify();
addEventListener("hashchange", navigate);
navigate();
