// Asks for an action's details, sends it, and keeps the form open with the reason if it is refused.

import { request, tablePath } from "../core/api.js";
import { button, control, field, html } from "../core/dom.js";

const ANSWER_WITHIN_MS = 20_000;

export function act(table, action) {
  return request("POST", tablePath(table, "actions"), action, AbortSignal.timeout(ANSWER_WITHIN_MS));
}

export function openForm(table, type, spec, about) {
  const obstacle = spec.obstacle?.(about);
  if (obstacle) return tellRefusal({ message: obstacle });
  const problem = control("p", { className: "problem", role: "alert" });
  const submit = control("button", { className: "primary" }, spec.label);
  const why = control("input", { name: "why", required: !spec.routine, maxLength: 300, autocomplete: "off" });
  const form = html(
    "form",
    "sheet",
    html("h2", "", `${spec.label} · ${table}`),
    html("p", "hint", spec.hint(about)),
    spec.fields?.(about),
    field(spec.routine ? "Note (optional)" : "Reason", why),
    problem,
    html("div", "buttons", button("Cancel", () => dialog.close()), submit),
  );
  const dialog = show(form);

  form.onsubmit = async (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    submit.disabled = true;
    try {
      await act(table, { type, why: values.why, ...spec.read?.(values, about) });
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
      submit.disabled = false;
    }
  };
}

export function tellRefusal({ message }) {
  const close = button("Close", () => dialog.close(), "primary");
  const dialog = show(html("div", "sheet", html("p", "problem", message), close));
}

function show(content) {
  const dialog = control("dialog", { onclose: () => dialog.remove() }, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
