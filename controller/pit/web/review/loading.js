// A screen's part that waits for one answer from the server.

import { request } from "../core/api.js";
import { button, html, setChildren } from "../core/dom.js";

/** Fills `element` with `draw(answer)`. Returns a function that gives up, and so frees the server. */
export function load(element, path, draw) {
  const waiting = new AbortController();

  async function attempt() {
    setChildren(element, html("p", "waiting", "Reading the journal…"));
    try {
      setChildren(element, draw(await request("GET", path, null, waiting.signal)));
    } catch (error) {
      setChildren(element, html("div", "waiting", html("p", "problem", error.message), button("Try again", attempt)));
    }
  }

  attempt();
  return () => waiting.abort();
}
