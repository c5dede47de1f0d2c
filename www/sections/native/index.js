// Native memory: how it grew, one snapshot in detail, and the call sites behind it.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createStackTable } from "../allocations/stack.js";
import { createSnapshot, SnapshotPicker } from "./snapshot.js";

/** @type {Section[]} */
export const nativeSections = [
  {
    id: "native",
    title: "Native memory",
    applies: ({ report }) => report.native?.length,
    create(session) {
      const { report } = session.whole;
      const picker = new SnapshotPicker(session);
      const isSeries = (report.native ?? []).length > 1;
      const trends = [
        isSeries && createSeries(session, picker),
        report.native_growth && createGrowth(session, isSeries),
      ];
      const snapshot = createSnapshot(session, picker);
      snapshot.append(...notes(report, "native"));
      return el(
        "div",
        { class: "stack" },
        trends.some(Boolean) && el("div", { class: "pair" }, trends),
        snapshot,
        report.native_sites && createSites(session),
      );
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
      "What each snapshot has committed. Click one to see it below.",
      !session.hasEveryRow && " Numbers count only the snapshots that this report kept.",
    ],
    spec: () => ({ native: { series: picker.index } }),
    table: table.element,
    onSelect: ({ item }) => item !== undefined && picker.pick(item),
  });
  picker.follow(chart);
  return card(chart.element);
}

/**
 * @param {Session} session
 * @param {boolean} isSeries
 */
function createGrowth(session, isSeries) {
  const table = createTable(session, { name: "Growth by tag", spec: { report: "native-growth" } });
  const chart = createChart(session, {
    name: "native-growth",
    title: "What grew",
    explanation: `Change in committed memory ${isSeries ? "from the first snapshot to the last" : "since the baseline"}.`,
    spec: () => ({ native: { growth: {} } }),
    table: table.element,
  });
  return card(chart.element);
}

/** @param {Session} session */
function createSites(session) {
  const table = createStackTable(session, {
    name: "Native call sites",
    spec: { report: "native-sites" },
  });
  const explanation = "The largest in the last snapshot that has any. Click one for its stack.";
  return card(cardHeading({ title: "Native call sites", explanation }), table.element);
}
