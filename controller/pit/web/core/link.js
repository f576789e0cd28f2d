// The connection to the server. Every connection starts with a snapshot, so none needs to know what the last one saw.

import { query } from "./api.js";

const SILENCE_MS = 3500; // the server speaks every second
const RETRY_MS = 1000;

/** Returns a function that names the table whose cards to follow, and connects when that changes. */
export function createLink({ events, onEvent, onDead }) {
  let source;
  let timer;
  let followed;

  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function open() {
    source?.close();
    source = new EventSource(`events?${query({ table: followed })}`);
    source.onerror = drop;
    for (const name of events) source.addEventListener(name, hear);
    after(SILENCE_MS, drop);
  }

  function hear(event) {
    after(SILENCE_MS, drop);
    try {
      onEvent(event.type, JSON.parse(event.data));
    } catch (error) {
      drop(); // a page that could not take in some news must not look live
      throw error;
    }
  }

  function drop() {
    source.close();
    after(RETRY_MS, open);
    onDead();
  }

  return (table) => {
    if (source && table === followed) return;
    followed = table;
    open();
  };
}
