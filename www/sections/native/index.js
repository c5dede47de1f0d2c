// Native memory: which tag grew and at which call site, then the series and one snapshot in detail.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */
import { card, cardHeading, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { createAnswer } from "../../widgets/answer.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createStackTable } from "../allocations/stack.js";
import { SnapshotPicker } from "./picker.js";
import { createSnapshot } from "./snapshot.js";

/** @type {Section[]} */
export const nativeSections = [
  {
    id: "native",
    title: "Native memory",
    topic: "native",
    applies: ({ report }) => report.native?.length,
    create(session) {
      const { report } = session.whole;
      const picker = new SnapshotPicker(session);
      const isSeries = (report.native ?? []).length > 1;
      const trends = [
        (isSeries || report.native_growth) && createGrowth(session, picker, isSeries),
        isSeries && createSeries(session, picker),
      ];
      const [snapshot, sites] = [
        createSnapshot(session, picker),
        report.native_sites && createSites(session, picker, isSeries),
      ];
      snapshot.append(...notes(report, "native"));
      const rest = trends.some(Boolean)
        ? [el("div", { class: "pair" }, trends), sites, snapshot]
        : [snapshot, sites];
      return el("div", { class: "stack" }, rest);
    },
  },
];

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
function createSeries(session, picker) {
  const table = createTable(session, {
    name: "Snapshots",
    spec: { report: "native" },
    onSelect: (index) => picker.pick(index),
  });
  const chart = createChart(session, {
    name: "native",
    title: "Native memory by tag",
    explanation: [
      "What each snapshot has committed. Click one to pick it.",
      !session.hasEveryRow && " Numbers count only the snapshots that this report kept.",
    ],
    spec: () => ({ native: { series: picker.index } }),
    table: table.element,
    onSelect: ({ item }) => item !== undefined && picker.pick(item),
  });
  session.follow("native", chart.canvas.redraw);
  return card(chart.element);
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 * @param {boolean} isSeries
 */
function createGrowth(session, picker, isSeries) {
  const answer = createAnswer(session, () => ({ growth: picker.between }));
  const table = createTable(session, {
    name: "Growth by tag",
    spec: () => ({ growth: picker.between }),
    follows: false,
    empty: "No tag changed",
  });
  const sliders =
    isSeries &&
    el(
      "div",
      { class: "native-pickers" },
      picker.slider("Grown since", "Since", "native.since", () => picker.since ?? picker.index),
      picker.slider("Snapshot", "Snapshot", "native.snapshot", () => picker.index),
    );
  const chart = createChart(session, {
    name: "native-growth",
    title: "What grew?",
    explanation: `Change in committed memory ${isSeries ? "between any two snapshots" : "since the baseline"}.`,
    above: [sliders, answer.element],
    spec: () => ({ native: { growth: [picker.between.first ?? null, picker.between.last] } }),
    table: table.element,
  });
  picker.follow(answer.show, table.show);
  session.follow("native", chart.canvas.redraw);
  return card(chart.element);
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 * @param {boolean} isSeries
 */
function createSites(session, picker, isSeries) {
  const table = createStackTable(session, {
    name: "Native call sites",
    spec: () => ({ native_sites: picker.between }),
    follows: false,
    empty: "No call sites are kept for this snapshot and tag",
  });
  const tags = [
    ...new Set(session.whole.report.native?.flatMap((snapshot) => snapshot.tags.map(({ name }) => name))),
  ].sort();
  const filter = el(
    "select",
    { "aria-label": "Tag" },
    el("option", { value: "" }, "All tags"),
    tags.map((tag) => el("option", { value: tag }, tag)),
  );
  filter.onchange = () => session.choose({ "native.tag": filter.value || undefined });
  const explanation = el("span");
  picker.follow(table.show, () => {
    const { first, last, tag = "" } = picker.between;
    const which =
      first === undefined
        ? `The largest${isSeries ? ` in snapshot ${last + 1}` : ""}`
        : `Those that grew most from snapshot ${first + 1} to ${last + 1}, then the largest`;
    explanation.textContent = `${which}. Click one for its stack.`;
    filter.value = tag;
  });
  return card(cardHeading({ title: "Native call sites", explanation, tools: filter }), table.element);
}
