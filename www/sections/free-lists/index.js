// Free lists: a pool's holes by size, how they changed, and its largest.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { PoolReport, TableSpec } from "../../engine/types.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { el, fill } from "../../ui/dom.js";
import { bytes, count } from "../../ui/format.js";
import { createAnswer } from "../../widgets/answer.js";
import { createChart } from "../../widgets/chart.js";
import { createTable, tableCard } from "../../widgets/table.js";
import { Choice, poolPicker, snapshotPicker } from "./choice.js";

/** A change over fewer snapshots is all in the histogram. */
const LEAST_SERIES = 3;

/** @type {[string, (pool: PoolReport) => string | undefined][]} */
const SUMMARY = [
  ["Holes", ({ holes }) => count(holes)],
  ["Free", ({ free_bytes }) => (free_bytes === undefined ? undefined : bytes(free_bytes))],
  [
    "Largest hole",
    ({ largest_bytes, largest_is_lower_bound }) =>
      largest_bytes === undefined
        ? undefined
        : `${largest_is_lower_bound ? "at least " : ""}${bytes(largest_bytes)}`,
  ],
];

/** @type {Section[]} */
export const freeListsSections = [
  {
    id: "free-lists",
    title: "Free lists",
    topic: "free_lists",
    applies: ({ report }) => report.free_lists || report.allocator,
    create,
  },
];

/** @param {Session} session */
function create(session) {
  const { report, pools } = session.whole;
  const totals =
    report.allocator &&
    tableCard(session, {
      name: "Allocator totals",
      spec: { report: "allocator" },
      explanation: "Of the whole process, at the last snapshot.",
    });
  if (!report.free_lists) return el("div", {}, totals, notes(report, "free_lists"));
  const [busiest] = pools.toSorted((a, b) => b.most_holes - a.most_holes);
  // A native allocator's pools are alike, while a collector's each have a job of their own.
  const choice = new Choice(session, report.allocator ? undefined : busiest);

  return el(
    "div",
    { class: "stack" },
    card(createHistogram(choice), createSummary(choice), notes(report, "free_lists")),
    pools.length > 1 && createPools(choice),
    report.free_lists.length >= LEAST_SERIES && createSeries(choice),
    totals,
  );
}

/**
 * @param {Choice} choice
 * @param {"histogram" | "heat_map" | "trend"} kind
 * @param {Omit<Parameters<typeof createChart>[1], "spec">} options
 */
function chartOf(choice, kind, options) {
  const chart = createChart(choice.session, {
    ...options,
    spec: () => ({ "free-lists": { kind, ...choice.place } }),
    onSelect: ({ item }) => choice.pickSnapshot(item),
  });
  choice.onChange(chart.canvas.redraw);
  return chart.element;
}

/** @param {Choice} choice */
function createHistogram(choice) {
  const answer = createAnswer(choice.session, () => ({ free_list: choice.place }));
  choice.onChange(answer.show);
  return chartOf(choice, "histogram", {
    name: "free-lists",
    title: "Free lists",
    explanation: "The holes in free memory, counted by size. Many small and no large ones is fragmentation.",
    tools: choice.session.whole.pools.length > 1 && poolPicker(choice),
    above: [
      (choice.session.whole.report.free_lists?.at(-1)?.number ?? 0) > 1 && snapshotPicker(choice),
      answer.element,
    ],
    table: tableOf(choice, { name: "Holes by size", spec: () => ({ hole_sizes: choice.place }), limit: 22 }),
  });
}

/** The picked snapshot's figures, or a collection's before and after. @param {Choice} choice */
function createSummary(choice) {
  const element = el("dl", { class: "pool-summary" });
  choice.onChange(() => {
    const entries = SUMMARY.map(([label, read]) => {
      const values = choice.picked.map(({ pool }) => read(pool));
      const text = values.map((value) => value ?? "unknown").join(" → ");
      return values.some(Boolean) && el("div", {}, el("dt", {}, label), el("dd", {}, text));
    });
    fill(element, entries);
  });
  return element;
}

/** @param {Choice} choice */
function createSeries(choice) {
  const heatMap = chartOf(choice, "heat_map", {
    name: "free-list-heat-map",
    title: "Holes over snapshots",
    explanation: "How many holes had each size. Click to pick a snapshot.",
    table: snapshotTable(choice, "Holes over snapshots", () => ({ holes_over_snapshots: choice.place })),
  });
  const trend = chartOf(choice, "trend", {
    name: "largest-hole",
    title: "Largest hole",
    explanation: "No larger request fits in the free list.",
    table: snapshotTable(choice, "Largest hole", () => ({ largest_holes: choice.place })),
  });
  return el("div", { class: "pair" }, card(heatMap), card(trend));
}

/**
 * @param {Choice} choice
 * @param {Parameters<typeof createTable>[1]} options
 */
function tableOf(choice, options) {
  const table = createTable(choice.session, { ...options, follows: false });
  choice.onChange(table.show);
  return table.element;
}

/**
 * @param {Choice} choice
 * @param {string} name
 * @param {() => TableSpec} spec
 */
function snapshotTable(choice, name, spec) {
  return tableOf(choice, {
    name,
    spec,
    onSelect: (number) => choice.pickSnapshot(number),
    isSelected: (key) => choice.picked.some(({ number }) => number === key),
  });
}

/** Every pool in the picked snapshot. @param {Choice} choice */
function createPools(choice) {
  const { pools } = choice.session.whole;
  const table = tableOf(choice, {
    name: "Pools",
    spec: () => ({ pools: choice.place }),
    onSelect: (key) => choice.pickPool(pools[key]),
    isSelected: (key) => pools[key] === choice.pool,
  });
  return card(
    cardHeading({
      title: "Pools",
      explanation: "In the snapshot above, the most free first. Click one to chart it.",
    }),
    table,
  );
}
