// The one thing to know of a table from across the pit.

import { faultsOf, isCalling, isCutOff, isDealtWhileClosed, isUnrecorded } from "../core/store.js";
import { counted } from "../core/words.js";

export const WORST_FIRST = ["violation", "cut", "fault", "warning", "pending", "unverified", "calm", "closed"];

export function statusOf(table, alerts) {
  const calling = alerts.filter(isCalling);
  const violations = calling.filter(({ kind }) => kind === "violation");
  const unresolved = alerts.filter(({ state }) => state !== "resolved");
  const faults = faultsOf(table).length > 0 && (isUnrecorded(table) ? "NOT RECORDING" : counted(faultsOf(table).length, "device fault"));
  const also = isCutOff(table) ? "no link" : faults;
  if (violations.length) return { kind: "violation", text: counted(violations.length, "new violation"), also };
  if (isCutOff(table)) return { kind: "cut", text: "No link" };
  if (faults) return { kind: "fault", text: faults };
  if (calling.length) return { kind: "warning", text: counted(calling.length, "new warning") };
  if (isDealtWhileClosed(table)) return { kind: "warning", text: "Dealing while closed" };
  if (unresolved.length) return { kind: "pending", text: `${unresolved.length} to resolve` };
  if (table.closed) return { kind: "closed", text: "Closed" };
  if (table.step === "unfollowed") return { kind: "unverified", text: "Round not followed" };
  return { kind: "calm", text: "Watching" };
}
