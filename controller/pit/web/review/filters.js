// A row of filters whose values live in the page's address, so that Back and bookmarks work.

import { place } from "../core/api.js";
import { control, field, html } from "../core/dom.js";
import { allTables } from "../core/store.js";

export function filterForm(screen, values, ...fields) {
  const form = html("form", "filters", fields, control("button", { className: "primary" }, "Show"));
  for (const input of form.elements) if (input.name in values) input.value = values[input.name];
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = place(screen, { ...Object.fromEntries(new FormData(form)), asked: Date.now() });
  };
  return form;
}

export function select(label, name, options) {
  return field(label, control("select", { name }, options.map(([value, text]) => control("option", { value }, text))));
}

export function typed(label, name, type = "search") {
  return field(label, control("input", { name, type }));
}

export function tableAndDates() {
  const tables = allTables().map(({ id }) => [id, id]);
  return [
    tables.length > 1 && select("Table", "table", [["", "All"], ...tables]),
    typed("From", "from", "datetime-local"),
    typed("To", "to", "datetime-local"),
  ];
}
