// One round on the layout, a step at a time. It opens at the finding that was tapped.

import { actionButton, answerButtons } from "../actions/buttons.js";
import { place } from "../core/api.js";
import { button, classes, control, html, link, part, redrawing } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { state } from "../core/store.js";
import { dateOf, deed, timeOf } from "../core/words.js";
import { loneCard } from "../felt/cards.js";
import { createLayout } from "../felt/layout.js";
import { drawReadings, drawSteps } from "../live/table.js";
import { load } from "./loading.js";
import { storyAhead, storyPath } from "./stories.js";

const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

export function createReplayScreen({ table, start, finding }) {
  const element = html("div", "replay-frame");
  const alertNow = () => state.tables.get(table)?.alerts.get(Number(finding));
  const answers = part("div", "buttons", drawAnswers, () => alertNow() ?? null);
  const reader = {}; // keeps the step that was chosen, should more of the round arrive
  const draw = (story) => drawReplay(story, Number(finding), answers.element, reader);
  const stop = load(element, storyPath(table, { start }), draw, storyAhead(table, finding));

  function leave() {
    stop();
    document.onkeydown = null;
  }

  return { element, update: answers.refresh, leave, title: `${table} replay` };
}

function drawAnswers(alert) {
  const answer = alert?.resolved ?? alert?.acknowledged;
  return alert && [answer && html("p", "answer", deed(answer)), answerButtons(alert)];
}

function drawReplay(story, finding, answers, reader) {
  const { steps } = story;
  const moment = steps.findIndex(({ entry }) => entry?.id === finding);
  const layout = createLayout(story.boxes, idleBoxes(steps));
  const [readings, stages] = [html("dl", "readings"), html("ol", "steps")];
  const [showReadings, showStages] = [redrawing(readings, drawReadings), redrawing(stages, drawSteps)];
  const rows = steps.map((step, i) => drawStep(step, steps[moment]?.evidence.includes(i), () => go(i)));
  const list = html("ol", "story", rows, html("li", "settlements", story.settlements.map(({ words }) => html("p", "", words))));
  const slider = control("input", { type: "range", max: steps.length - 1, ariaLabel: "Step" });
  const move = (by) => go(slider.valueAsNumber + by);

  function go(wanted) {
    reader.step = wanted;
    show(wanted);
  }

  function show(wanted) {
    slider.value = wanted; // which keeps it within the round
    const at = slider.valueAsNumber;
    layout.show(steps[at].view, { flagged: breachedBoxes(steps.slice(0, at + 1)), lost: [] });
    showStages(steps[at].view.step);
    showReadings({ Dealer: story.dealer || "Not named", Step: `${at + 1} of ${steps.length}`, "Table time": clock(steps[at]) });
    rows.forEach((row, i) => row.classList.toggle("current", i === at));
    centre();
  }

  function centre() {
    const row = rows[slider.valueAsNumber];
    list.scrollTop = row.offsetTop - Math.max(0, list.clientHeight - row.clientHeight) / 2;
  }

  new ResizeObserver(centre).observe(list); // when it first appears, too
  slider.oninput = () => move(0);
  document.onkeydown = ({ key, target }) => {
    if (key in MOVES && !target.closest("input, dialog")) move(MOVES[key]);
  };
  show(reader.step ?? Math.max(moment, 0));
  const transport = html(
    "div",
    "buttons transport",
    button("First", () => go(0)),
    button("Back", () => move(-1)),
    slider,
    button("Next", () => move(1), "primary"),
    moment >= 0 && button("To the finding", () => go(moment)),
    actionButton("card_entered", story.table, { view: fullestView(story) }),
  );
  return html(
    "div",
    "table-screen replay",
    html("header", "", drawHeading(story), readings),
    html("div", "status-slot", html("p", "status past", "Replay, not live", link(place("table", { table: story.table }), "button", "Go live"))),
    html("section", "play", stages, html("div", "layout-frame", layout.element), transport),
    html("aside", "notices", list, answers),
  );
}

function drawHeading({ table, rules, time }) {
  const terms = [html("p", "rules", `Round of ${dateOf(time)} ${timeOf(time)}`), html("p", "", rules)];
  return html("div", "heading", html("h1", "", table), html("div", "terms", terms));
}

function drawStep(step, isEvidence, choose) {
  const { kind, title, message } = step.entry?.finding ?? {};
  const words = title ? [html("b", "", icon(kind), title), message] : step.words[0];
  const picture = step.step === "card" && !step.withheld && loneCard(step.card);
  const content = [html("time", "", clock(step)), picture, html("span", "", words)];
  return html("li", classes(kind), button([content, isEvidence && html("small", "", "evidence")], choose));
}

/** To a tenth of a second, as the table's own clock showed it. */
function clock({ time }) {
  return `${timeOf(time)}.${time[19] === "." ? time[20] : 0}`;
}

function breachedBoxes(steps) {
  const findings = steps.flatMap(({ entry }) => entry?.finding ?? []);
  const mended = (breach) => findings.some(({ kind, code, box }) => kind === "corrected" && code === breach.code && box === breach.box);
  return findings.filter((each) => each.kind === "violation" && !mended(each)).map(({ box }) => box);
}

function idleBoxes(steps) {
  const boxes = steps.flatMap(({ view }) => view.boxes);
  const used = boxes.filter(({ chips, insurance, hands }) => chips || insurance || hands.length).map(({ box }) => box);
  return boxes.map(({ box }) => box).filter((box) => !used.includes(box));
}

function fullestView({ steps, start }) {
  return steps.findLast(({ view }) => view.round_start === start && view.dealer.cards.length)?.view;
}
