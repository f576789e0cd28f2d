// What is known of each table, built from the server's events. It draws nothing.

const RECENT_SECONDS = 120;

const CHANGES = {
  view: (table, view) => (table.view = view),
  card: (table, { t }) => (table.last_card = t),
  heartbeat: (table, { now }) => (table.now = now),
  device(table, status) {
    table.devices = [...table.devices.filter(({ device }) => device !== status.device), status];
  },
  finding(table, finding, { list_of_kind, kept }) {
    const name = list_of_kind[finding.kind];
    const list = table.lists[name];
    list.push(finding);
    if (list.length > kept[name] && list.shift().kind !== "corrected") table.dropped[name] += 1;
  },
};

export const EVENTS = ["snapshot", ...Object.keys(CHANGES)];

/** Applies an event to the state that a snapshot began. */
export function apply(state, event, data) {
  const table = state.tables.find(({ settings }) => settings.id === data.table);
  CHANGES[event](table, data, state);
}

/** Violations, each with its `correction` if it has one, and warnings: newest first. */
export function alertsOf(table) {
  const violations = [];
  for (const finding of table.lists.alerts) {
    if (finding.kind === "violation") {
      violations.push({ ...finding });
    } else {
      const violation = violations.findLast((earlier) => corrects(finding, earlier));
      if (violation) violation.correction = finding;
    }
  }
  return [...violations, ...table.lists.warnings].sort((a, b) => b.id - a.id);
}

function corrects(correction, violation) {
  return !violation.correction && ["round_start", "code", "box"].every((key) => correction[key] === violation[key]);
}

export function isRecent(table, finding) {
  return table.now - finding.t < RECENT_SECONDS || isOnLayout(table, finding);
}

export function isOnLayout(table, finding) {
  return finding.round_start !== null && finding.round_start === table.view?.round_start;
}

export function faultsOf(table) {
  return table.devices.filter(({ ok }) => !ok);
}

export function lostSources(table) {
  return faultsOf(table).flatMap(({ sources = [] }) => sources);
}
