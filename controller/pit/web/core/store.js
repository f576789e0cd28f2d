// What is known of the floor, built from the server's events. It draws nothing.

const RECENT_SECONDS = 120;
const byName = new Intl.Collator("en", { numeric: true }).compare;

export const state = { me: null, now: 0, tables: new Map(), links: new Map(), steps: {}, kept: {} };
let next = state; // a snapshot is gathered aside, so that the screen never shows half of one

const CHANGES = {
  snapshot: (_, heading) => (next = { ...heading, tables: new Map(), links: new Map() }),
  ready: () => (next = Object.assign(state, next)),
  link: (_, link) => next.links.set(link.name, link),
  reset: (_, { table }) => next.tables.delete(table),
  table: (table, summary) => next.tables.set(summary.table, Object.assign(table ?? newTable(summary.table), summary)),
  detail: Object.assign,
  view: Object.assign,
  alert: keepAlert,
  action: (table, { action }) => (table.actions = [...table.actions, action].slice(-next.kept.actions)),
  finding(table, finding) {
    if (finding.kind === "round") table.last_round = finding;
    if (finding.kind === "unverified") table.unverified = [...table.unverified, finding].slice(-next.kept.unverified);
  },
  heartbeat(_, { now, tiles }) {
    next.now = now;
    for (const tile of tiles) Object.assign(next.tables.get(tile.table), tile);
  },
};

export function apply(event, data) {
  CHANGES[event]?.(next.tables.get(data.table), data);
}

function newTable(id) {
  return {
    id,
    alerts: new Map(),
    unverified: [],
    actions: [],
    get now() {
      return state.now - this.origin;
    },
  };
}

function keepAlert(table, alert) {
  table.alerts.set(alert.id, alert);
  table.ranked = null;
  if (alert.state !== "resolved") return;
  const resolved = [...table.alerts.values()].filter((each) => each.state === "resolved");
  resolved.sort((a, b) => a.resolved.t - b.resolved.t);
  for (const { id } of resolved.slice(0, -next.kept.resolved)) table.alerts.delete(id);
}

export function may(right) {
  return state.me?.rights.includes(right) ?? false;
}

export function allTables() {
  return [...state.tables.values()].sort((a, b) => byName(a.id, b.id));
}

export function alertsOf(table) {
  return (table.ranked ??= mostPressingFirst([...table.alerts.values()]));
}

/** Of equals the newest, whose cards may still be on the felt. */
export function mostPressingFirst(alerts) {
  const keyed = alerts.map((alert) => ({ alert, rank: priority(alert), when: state.tables.get(alert.table).origin + alert.t }));
  return keyed.sort((a, b) => a.rank - b.rank || b.when - a.when || b.alert.id - a.alert.id).map(({ alert }) => alert);
}

function priority(alert) {
  if (alert.state === "resolved") return 5;
  if (alert.correction) return 4;
  return (alert.state === "open" ? 0 : 2) + (alert.kind === "violation" ? 0 : 1);
}

/** Whether it sounds: nobody has seen it, and it has not been put right. */
export function isCalling(alert) {
  return alert.state === "open" && !alert.correction;
}

export function isStanding(alert) {
  return alert.state !== "resolved" && !alert.correction;
}

export function isRecent(table, finding) {
  return table.now - finding.t < RECENT_SECONDS || isOnLayout(table, finding);
}

export function isDealtWhileClosed({ closed, last_card, now }) {
  return Boolean(closed) && last_card > closed.t && now - last_card < RECENT_SECONDS;
}

export function isOnLayout(table, finding) {
  return finding.round_start !== null && finding.round_start === table.view?.round_start;
}

export function brokenLinks() {
  return [...state.links.values()].filter(({ ok }) => !ok);
}

export function isCutOff(table) {
  return !table.reachable || brokenLinks().some(({ carries_tables }) => carries_tables);
}

export function faultsOf(table) {
  return table.devices.filter(({ ok }) => !ok);
}

export function isUnrecorded(table) {
  return faultsOf(table).some(({ device }) => device === "journal");
}

export function lostSources(table) {
  return faultsOf(table).flatMap(({ sources = [] }) => sources);
}
