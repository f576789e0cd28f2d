// Money, times and sensors in the pit's words.

const [WHOLE, WITH_CENTS] = [0, 2].map((digits) => new Intl.NumberFormat("en-AU", { minimumFractionDigits: digits }));

export function money(cents) {
  return `$${(cents % 100 ? WITH_CENTS : WHOLE).format(Math.abs(cents) / 100)}`;
}

/** What the table's own wall clock showed at `t`, whatever the browser's time zone and any later step. */
function localTime({ clocks }, t) {
  const { local_start } = clocks.findLast((clock) => clock.t <= t) ?? clocks[0];
  return new Date((local_start + t) * 1000).toISOString();
}

/** With its date, unless that is today's. */
export function clockTime(table, t) {
  const time = localTime(table, t);
  return dateOf(time) === today(table) ? timeOf(time) : `${dateOf(time)} ${timeOf(time)}`;
}

export function today(table) {
  return dateOf(localTime(table, table.now));
}

export function timeOf(iso) {
  return iso.slice(11, 19);
}

export function dateOf(iso) {
  return iso.slice(0, 10);
}

export function ago(table, t) {
  const seconds = Math.max(0, Math.floor(table.now - t));
  if (seconds < 60) return `${seconds} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min ago`;
  return `${counted(Math.floor(seconds / 86_400), "day")} ago`;
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function owed(amount) {
  return `${amount < 0 ? "Player" : "House"} is owed ${money(amount)}`;
}

/** Numbered sections get the usual "s"; a house sheet's headings stand as they are. */
export function citation({ section, rules }) {
  if (!section) return "House control";
  return `${/^\d/.test(section) ? "s " : ""}${section}, ${rules}`;
}

const SOURCES = {
  shoe: "cards from the shoe",
  "dealer.card": "the dealer's card sensor",
  sweep: "the sweep signal",
  shuffle: "the shuffle button",
  cut_card: "the cutting-card button",
};
const BOX_SOURCES = { bet: "bets", insurance: "insurance", card: "card sensors" };

export function evidence(sources) {
  const onBoxes = Object.entries(BOX_SOURCES).flatMap(([kind, words]) => {
    const boxes = sources.filter((source) => /^\d/.test(source) && source.endsWith(kind)).map(parseFloat);
    return boxes.length ? [`${words} on ${boxes.length > 1 ? "boxes" : "box"} ${boxes.sort().join(", ")}`] : [];
  });
  const others = sources.filter((source) => !/^\d/.test(source)).map((source) => SOURCES[source] ?? source);
  return [...others, ...onBoxes].join("; ");
}

const ACTIONS = {
  acknowledge: () => "Acknowledged",
  resolve: ({ outcome }) => `Resolved as ${outcome}`,
  card_entered: ({ card }) => `Card entered as ${card.replace("T", "10")}`,
  void_round: () => "Round voided",
  one_more_round: () => "One more round directed",
  dealer_change: ({ dealer }) => `Dealer changed${dealer ? ` to ${dealer}` : ""}`,
  limits: ({ min, max }) => `Limits set at ${money(min)} to ${money(max)}`,
  open_table: () => "Table opened",
  close_table: () => "Table closed",
  flag_chip: ({ uid, flag }) => (flag ? `Chip ${uid} flagged ${flag}` : `Flag lifted from chip ${uid}`),
};

export function deed(action) {
  return `${ACTIONS[action.type](action)}${action.by ? ` by ${action.by}` : ""}${action.why ? `: ${action.why}` : ""}`;
}

export function verifiedBoxes({ verified }) {
  const boxes = `${verified.length > 1 ? "boxes" : "box"} ${verified.join(", ")}`;
  return verified.length ? `settlement verified on ${boxes}` : "no settlement verified";
}
