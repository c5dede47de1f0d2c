// Free lists: a pool's holes by size, how they changed, and its largest.

/** @import { Session } from "../../app/session.js" */
/** @import { Figure } from "../../app/section.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { PoolReport, SnapshotReport } from "../../engine/free-lists.js" */

import { card, notes } from "../../ui/card.js";
import { el, fill } from "../../ui/dom.js";
import { bytes, count } from "../../ui/format.js";
import { createChart } from "../../widgets/chart.js";
import { GAUGES } from "../arenas/usage.js";
import { Choice, poolPicker, snapshotPicker } from "./choice.js";
import { Pools } from "./pools.js";
import {
  createAllocatorTotals,
  createPoolsCard,
  heatMapTable,
  histogramTable,
  trendTable,
} from "./tables.js";

/** A change over fewer snapshots is all in the histogram. */
const LEAST_SERIES = 3;
const LONGEST_NAME = 16;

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
    applies: ({ report }) => report.free_lists || report.allocator,
    create,
    figures: (session) => [...allocatorFigures(session), ...poolFigures(session)],
  },
];

/** @type {WeakMap<SnapshotReport[], Pools>} */
const knownPools = new WeakMap();

/** @param {Session} session */
function poolsOf({ whole }) {
  const snapshots = whole.report.free_lists ?? [];
  const pools = knownPools.get(snapshots) ?? new Pools(snapshots);
  knownPools.set(snapshots, pools);
  return pools;
}

/** @param {Session} session */
function create(session) {
  const { report } = session.whole;
  if (!report.free_lists) return card(createAllocatorTotals(session), notes(report, "free_lists"));
  const pools = poolsOf(session);
  // A native allocator's pools are alike, while a collector's each have a job of their own.
  const choice = new Choice(session, report.allocator ? undefined : pools.busiest);
  const tables = [
    pools.all.length > 1 && createPoolsCard(choice, pools),
    report.allocator && card(createAllocatorTotals(session)),
  ];
  return el(
    "div",
    { class: "stack" },
    card(createHistogram(choice, pools), createSummary(choice), notes(report, "free_lists")),
    report.free_lists.length >= LEAST_SERIES && createSeries(choice),
    tables.some(Boolean) && el("div", { class: "pair" }, tables),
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
    spec: () => choice.chart(kind),
    onSelect: ({ item }) => choice.pickSnapshot(item),
  });
  choice.onChange(chart.canvas.redraw);
  return chart.element;
}

/**
 * @param {Choice} choice
 * @param {Pools} pools
 */
function createHistogram(choice, pools) {
  return chartOf(choice, "histogram", {
    name: "free-lists",
    title: "Free lists",
    explanation: "The holes in free memory, counted by size. Many small and no large ones is fragmentation.",
    tools: pools.all.length > 1 && poolPicker(choice, pools),
    above: (choice.session.whole.report.free_lists?.at(-1)?.number ?? 0) > 1 && snapshotPicker(choice),
    table: histogramTable(choice),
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
    table: heatMapTable(choice),
  });
  const trend = chartOf(choice, "trend", {
    name: "largest-hole",
    title: "Largest hole",
    explanation: "No larger request fits in the free list.",
    table: trendTable(choice),
  });
  return el("div", { class: "pair" }, card(heatMap), card(trend));
}

/**
 * @param {Session} session
 * @returns {Figure[]}
 */
function allocatorFigures({ whole }) {
  return Object.keys(whole.report.allocator ?? {}).map((key) => {
    const [label, hint] = GAUGES[key] ?? [key];
    return { path: `allocator.${key}`, label, hint, unit: "bytes" };
  });
}

/**
 * The pool that had the most holes, in the last selected snapshot that has it.
 * @param {Session} session
 * @returns {Figure[]}
 */
function poolFigures(session) {
  const [pools, snapshots] = [poolsOf(session), session.report.free_lists ?? []];
  const placeIn = (/** @type {SnapshotReport} */ snapshot) =>
    pools.in(snapshot).findIndex(({ pool }) => pool === pools.busiest);
  const last = snapshots.findLastIndex((snapshot) => placeIn(snapshot) >= 0);
  if (last < 0) return [];
  const place = placeIn(snapshots[last]);
  const { name, largest_bytes, largest_is_lower_bound } = snapshots[last].pools[place];
  const shortName = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
  const where = pools.all.length > 1 ? ` in ${shortName}` : "";
  const [path, hint] = [`free_lists.${last}.pools.${place}`, `In snapshot ${snapshots[last].number}`];
  /** @type {Figure[]} */
  const figures = [{ path: `${path}.holes`, label: `Holes${where}`, unit: "count", hint }];
  const label = `Largest hole${where}${largest_is_lower_bound ? ", at least" : ""}`;
  if (largest_bytes !== undefined)
    figures.push({ path: `${path}.largest_bytes`, label, unit: "bytes", hint });
  return figures;
}
