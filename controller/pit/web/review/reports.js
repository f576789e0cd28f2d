// The printable report, for any tables and dates.

import { query } from "../core/api.js";
import { button, control, html, link, setChildren } from "../core/dom.js";
import { allTables } from "../core/store.js";
import { today } from "../core/words.js";
import { filterForm, tableAndDates } from "./filters.js";

export function createReportsScreen({ asked, ...given }) {
  const values = asked ? given : { from: startOfToday(), ...given };
  const address = (format) => `api/report?${query({ ...values, format })}`;
  const outputs = html("span", "buttons");
  const note = html("p", "waiting", "Reading the journals…");
  const frame = control("iframe", { title: "Report", hidden: true, src: address("html") });

  frame.onload = () => {
    if (frame.contentDocument?.contentType !== "text/html") return explain();
    note.remove();
    frame.hidden = false;
    setChildren(outputs, button("Print", () => frame.contentWindow.print()), link(address("csv"), "button", "Save as CSV"));
  };

  // A refusal cannot be read through the frame, so it is asked for again.
  async function explain() {
    const answer = await fetch(address("json")).then((response) => response.json()).catch(() => ({}));
    setChildren(note, html("span", "problem", answer.error ?? "The server did not answer."));
  }

  const form = filterForm("reports", values, tableAndDates());
  form.append(outputs);
  return { element: html("div", "review-screen", form, note, frame), title: "Reports" };
}

function startOfToday() {
  const [table] = allTables();
  return table && `${today(table)}T00:00`;
}
