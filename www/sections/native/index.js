// Native memory: how it grew, one snapshot in detail, and the call sites behind it.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Figure } from "../../app/section.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { NativeSite, Snapshot, TagGrowth } from "../../engine/native.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createStackTable, stackColumn, stackView } from "../allocations/stack.js";
import { createSnapshot, reservesMore, SnapshotPicker } from "./snapshot.js";

/** @type {Column<Snapshot & { index: number }>[]} */
const SNAPSHOT_COLUMNS = [
  { title: "Snapshot", unit: "count", value: (snapshot) => snapshot.index + 1 },
  { title: "At", unit: "moment", value: (snapshot) => snapshot.at_ms },
  { title: "Committed", unit: "bytes", value: (snapshot) => snapshot.committed_bytes },
  { title: "Reserved", unit: "bytes", value: (snapshot) => snapshot.reserved_bytes },
];

/** @type {Column<TagGrowth>[]} */
const GROWTH_COLUMNS = [
  { title: "Tag", value: (tag) => tag.name },
  { title: "Growth", unit: "bytes", value: (tag) => tag.growth_bytes },
  { title: "From", unit: "bytes", value: (tag) => tag.first_bytes },
  { title: "To", unit: "bytes", value: (tag) => tag.last_bytes },
];

/** @type {Column<NativeSite>[]} */
const SITE_COLUMNS = [
  stackColumn("Stack", (site) => site.stack),
  { title: "Committed", unit: "bytes", value: (site) => site.committed_bytes, bar: () => "rest" },
  { title: "Tag", value: (site) => site.tag },
  { title: "Kind", value: (site) => site.kind },
  {
    title: "Change",
    unit: "bytes",
    hint: "Since the baseline",
    value: (site) => site.committed_change_bytes,
  },
  { title: "Reserved", unit: "bytes", value: (site) => site.reserved_bytes },
  { title: "Count", unit: "count", hint: "Blocks, or ranges of a file", value: (site) => site.count },
];

/** @type {Section[]} */
export const nativeSections = [
  {
    id: "native",
    title: "Native memory",
    applies: ({ report }) => report.native?.length,
    figures,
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
 * @returns {Figure[]}
 */
function figures({ report: { native = [], native_growth: [grower] = [] } }) {
  const last = `native.${Math.max(0, native.length - 1)}`;
  const hint = native.length > 1 ? "In the last snapshot" : undefined;
  /** @type {Figure[]} */
  const all = [{ path: `${last}.committed_bytes`, label: "Native committed", unit: "bytes", hint }];
  if (reservesMore(native))
    all.push({ path: `${last}.reserved_bytes`, label: "Native reserved", unit: "bytes", hint });
  if (grower?.growth_bytes > 0) {
    const label = `Grew most: ${grower.name.slice(0, 40)}`;
    all.push({ path: "native_growth.0.growth_bytes", label, unit: "bytes" });
  }
  return all;
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
function createSeries(session, picker) {
  const table = createTable(session, {
    name: "Snapshots",
    columns: SNAPSHOT_COLUMNS,
    onSelect: ({ index }) => picker.pick(index),
  });
  session.on("figures", () =>
    table.show(session.report.native?.map((it, index) => ({ ...it, index })) ?? []),
  );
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
  const table = createTable(session, { name: "Growth by tag", columns: GROWTH_COLUMNS });
  session.on("figures", () => table.show(session.report.native_growth ?? []));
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
    columns: SITE_COLUMNS,
    stacks: (site) => stackView("Allocated by", site.stack),
  });
  session.on("figures", () => table.show(session.report.native_sites ?? []));
  const explanation = "The largest in the last snapshot that has any. Click one for its stack.";
  return card(cardHeading({ title: "Native call sites", explanation }), table.element);
}
