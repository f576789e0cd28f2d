import { connect } from "./link.js";
import { EVENTS, apply } from "./store.js";
import { createTableScreen } from "./table.js";
import { clockTime } from "./words.js";

let state;
let screen;

function onEvent(event, data) {
  if (event === "snapshot") start(data);
  else apply(state, event, data);
  screen.update();
}

function start(snapshot) {
  state = snapshot;
  screen = createTableScreen(state.tables[0], state.steps);
  document.querySelector("main").replaceChildren(screen.element);
  document.title = `${state.tables[0].settings.id} · Pitwatch`;
  document.body.dataset.link = "live";
}

function onDead() {
  const table = state?.tables[0];
  const since = table ? `Nothing below has been updated since ${clockTime(table, table.now)}. ` : "";
  document.querySelector("#dead-link-detail").textContent = `${since}Watch the table yourself. Reconnecting…`;
  document.title = "NO LINK · Pitwatch";
  document.body.dataset.link = "dead";
}

connect({ events: EVENTS, onEvent, onDead });
