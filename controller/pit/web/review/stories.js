// Where rounds come from. Those of the most pressing alerts are fetched ahead, so that a tap opens them at once.

import { place, query, request, tablePath } from "../core/api.js";

const KEPT = 6;
const MOST_TRIES = 5; // the server may be busy, or the pit's copy a moment behind
const ahead = new Map();
let fetching = false;

export function roundPlace({ table, round_start, id }) {
  return typeof round_start === "number" && place("round", { table, start: round_start, finding: id });
}

export function storyPath(table, values) {
  return tablePath(table, `round?${query(values)}`);
}

/** The round as it stood soon after that alert, if it is here. */
export function storyAhead(table, finding) {
  return ahead.get(`${finding} ${table}`)?.story;
}

/** One is fetched at a time, so call it again for as long as the alert is likely to be tapped. */
export async function fetchAhead({ table, round_start, id }) {
  const key = `${id} ${table}`;
  const entry = ahead.get(key) ?? { tries: 0 };
  if (fetching || entry.story || entry.tries >= MOST_TRIES || typeof round_start !== "number") return;
  ahead.set(key, entry);
  if (ahead.size > KEPT) ahead.delete(ahead.keys().next().value);
  entry.tries++;
  fetching = true;
  const path = storyPath(table, { start: round_start, ahead: true });
  entry.story = await request("GET", path, null, AbortSignal.timeout(20_000)).catch(() => null);
  fetching = false;
}
