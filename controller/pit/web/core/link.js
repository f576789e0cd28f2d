// The connection to the server. Every connection starts with a snapshot, so none needs to know what the last one saw.

import { query } from "./api.js";

const SILENCE_MS = 3500; // the server speaks every second
const RETRY_MS = 1000;
const EVENT = /event: (\w+)\ndata: ([^\n]*)/g;

/**
 * Returns a function that names the table whose cards to follow, and connects when that changes.
 * `answers` asks whether the server is there, since a browser makes a WebSocket wait longer after each that failed.
 */
export function createLink({ onEvent, onDead, answers }) {
  let socket;
  let timer;
  let followed;

  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function close() {
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
    socket = null;
  }

  function open() {
    close();
    const address = new URL(`events?${query({ table: followed })}`, location.href.replace("http", "ws"));
    socket = Object.assign(new WebSocket(address), { onclose: drop, onmessage: hear });
    after(SILENCE_MS, drop);
  }

  function hear({ data }) {
    after(SILENCE_MS, drop);
    try {
      for (const [, name, json] of data.matchAll(EVENT)) onEvent(name, JSON.parse(json));
    } catch (error) {
      drop(); // a page that could not take in some news must not look live
      throw error;
    }
  }

  function drop() {
    close();
    after(RETRY_MS, retry);
    onDead();
  }

  async function retry() {
    const there = await answers();
    if (!socket) (there ? open : drop)();
  }

  return (table) => {
    if (socket && table === followed) return;
    followed = table;
    open();
  };
}
