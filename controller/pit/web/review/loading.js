// A screen's part that waits for one answer from the server.

import { request } from "../core/api.js";
import { button, html, redrawing, setChildren } from "../core/dom.js";

/**
 * Fills `element` with `draw(answer)`, and meanwhile with any `earlier` answer.
 * Returns a function that gives up, and so frees the server.
 */
export function load(element, path, draw, earlier) {
  const waiting = new AbortController();

  async function attempt() {
    const show = redrawing(element, (answer) => (answer ? draw(answer) : html("p", "waiting", "Reading the journal…")));
    try {
      show(earlier ?? null);
      show(await request("GET", path, null, waiting.signal));
    } catch (error) {
      setChildren(element, html("div", "waiting", html("p", "problem", error.message), button("Try again", attempt)));
    }
  }

  attempt();
  return () => waiting.abort();
}
