// The buttons for what the signed-in person may do.

import { button } from "../core/dom.js";
import { may, state } from "../core/store.js";
import { act, openForm, tellRefusal } from "./dialog.js";
import { FORMS } from "./forms.js";

export function answerButtons(alert) {
  const acknowledge = () => act(alert.table, { type: "acknowledge", alert: alert.id }).catch(tellRefusal);
  return [
    alert.state === "open" && may("acknowledge") && button("Acknowledge", acknowledge, "primary"),
    alert.state !== "resolved" && actionButton("resolve", alert.table, { alert }),
  ];
}

export function tableButtons(id) {
  const opening = state.tables.get(id).closed ? "open_table" : "close_table";
  const types = ["card_entered", "void_round", "one_more_round", "dealer_change", "limits", "flag_chip", opening];
  return types.map((type) => actionButton(type, id));
}

/** The form is about the table as it stood at the tap, unless `about` gives a `view` of its own. */
export function actionButton(type, id, about = {}) {
  function open() {
    const { view, settings } = state.tables.get(id);
    openForm(id, type, FORMS[type], { view, settings, ...about });
  }

  return may(type) && button(FORMS[type].label, open);
}
