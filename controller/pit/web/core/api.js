// Calls to the server. A failure is an Error whose message is fit to show.

const NO_ANSWER = "The server did not answer. Check whether it went through before you try again.";

export async function request(method, path, body, signal) {
  const sent = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(path, { method, signal, ...sent });
    answer = await response.json();
  } catch {
    throw new Error(method === "GET" ? "The server did not answer." : NO_ANSWER);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status, answer });
  return answer;
}

export function tablePath(id, rest) {
  return `api/tables/${encodeURIComponent(id)}/${rest}`;
}

/** A query string of the values that are set. */
export function query(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== "")).toString();
}

/** The address of one of the page's own screens. */
export function place(screen, values = {}) {
  return `#${screen}?${query(values)}`;
}
