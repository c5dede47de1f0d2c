// Allocations: bad writes first, then who allocated, how much, in what sizes and when.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Figure } from "../../app/section.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { Allocations, BlockSize, WriteAfterFree } from "../../engine/allocations.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { segmented } from "../../ui/segmented.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createFlame } from "./flame.js";
import { amountColumns, MEASURES } from "./measures.js";
import { createPackages, createSiteTable } from "./packages.js";
import { createStackTable, stackColumn, stackView } from "./stack.js";

/** @type {Section[]} */
export const allocationsSections = [
  {
    id: "allocations",
    title: "Allocations",
    applies: ({ report }) => report.allocations,
    figures: ({ whole }) => figures(whole.report.allocations ?? {}),
    create(session) {
      // Only the live bytes over time depend on the selection.
      const { report } = session.whole;
      const allocations = report.allocations ?? {};
      const { packages, sites, sizes, live_over_time, writes_after_free, overruns } = allocations;
      const remarks = notes(report, "allocations");
      const flame = createFlame(session, allocations);
      const charts = [sizes && createSizes(session, allocations), live_over_time && createLive(session)];
      return el(
        "div",
        { class: "stack" },
        writes_after_free && createWrites(session, writes_after_free),
        overruns && createOverruns(session, overruns),
        (flame || remarks.length > 0) && card(flame ?? cardHeading({ title: "Allocations" }), remarks),
        charts.some(Boolean) && el("div", { class: "pair" }, charts),
        sites && createSites(session, allocations),
        packages && createPackages(session, allocations),
      );
    },
  },
];

/**
 * @param {Allocations} allocations
 * @returns {Figure[]}
 */
function figures({ accuracy }) {
  const isBound = accuracy === "lower_bound";
  const amounts = MEASURES.map(({ measure, title, unit, hint }) => ({
    path: `allocations.${measure}`,
    label: isBound ? `${title}, at least` : title,
    unit,
    hint,
    isEstimate: accuracy !== undefined && !isBound && unit === "bytes",
  }));
  return [
    ...amounts,
    { path: "allocations.site_count", label: "Sites", unit: "count", hint: "Distinct stacks that allocated" },
    { path: "allocations.write_after_free_count", label: "Writes after free", unit: "count" },
  ];
}

/**
 * @param {Session} session
 * @param {WriteAfterFree[]} writes
 */
function createWrites(session, writes) {
  /** @type {Column<WriteAfterFree>[]} */
  const columns = [
    stackColumn("Allocated by", (write) => write.allocated_by),
    { title: "Writes", unit: "count", value: (write) => write.count },
    { title: "First block", value: (write) => write.address },
    { title: "Size", unit: "bytes", value: (write) => write.block_bytes },
    { title: "First write", unit: "moment", value: (write) => write.at_ms },
  ];
  const table = createStackTable(session, {
    name: "Writes after free",
    columns,
    opensFirst: true,
    stacks: (write) => [stackView("Allocated by", write.allocated_by), stackView("Freed by", write.freed_by)],
  });
  session.on("figures", () => table.show(writes));
  const explanation = "Blocks that were written to after they were freed. Click a row for both its stacks.";
  return card(cardHeading({ title: "Writes after free", explanation }), table.element);
}

/**
 * @param {Session} session
 * @param {{ allocated_by: string[] }[]} overruns
 */
function createOverruns(session, overruns) {
  const stacks = overruns.map((overrun) => overrun.allocated_by);
  const table = createStackTable(session, {
    name: "Overruns",
    columns: [stackColumn("Allocated by", (/** @type {string[]} */ stack) => stack)],
    opensFirst: true,
    stacks: (stack) => stackView("Allocated by", stack),
  });
  table.show(stacks);
  return card(cardHeading({ title: "Writes past the end of a block" }), table.element);
}

/**
 * @param {Session} session
 * @param {Allocations} allocations
 */
function createSites(session, allocations) {
  const table = createSiteTable(session, allocations, "Largest sites");
  table.show(allocations.sites ?? []);
  const explanation = "The stacks that hold or allocated most, innermost frame first. Click one to read it.";
  return card(cardHeading({ title: "Largest sites", explanation }), table.element);
}

/**
 * @param {Session} session
 * @param {Allocations} allocations
 */
function createSizes(session, allocations) {
  /** @type {Column<BlockSize>[]} */
  const columns = [
    { title: "From", unit: "bytes", value: (size) => size.from_bytes },
    ...amountColumns(allocations),
  ];
  const table = createTable(session, { name: "Block sizes", columns });
  table.show(allocations.sizes ?? []);
  /** @type {[string, string][]} */
  const choices = [
    ["blocks", "Blocks"],
    ["bytes", "Bytes"],
  ];
  if (allocations.total_waste_bytes) choices.push(["waste", "Waste"]);
  const quantity = segmented("Height of a bar", choices, "blocks", () => chart.canvas.redraw());
  const chart = createChart(session, {
    name: "block-sizes",
    title: "Block sizes",
    explanation: "Each bar spans a doubling of size.",
    tools: quantity.element,
    spec: () => ({ allocations: { sizes: quantity.value } }),
    table: table.element,
  });
  return card(chart.element);
}

/** @param {Session} session */
function createLive(session) {
  /** @type {Column<{ at_ms: number, live_bytes: number }>[]} */
  const columns = [
    { title: "At", unit: "moment", value: (point) => point.at_ms },
    { title: "Live", unit: "bytes", value: (point) => point.live_bytes },
  ];
  const table = createTable(session, { name: "Live bytes over time", columns });
  session.on("figures", () => table.show(session.report.allocations?.live_over_time ?? []));
  const chart = createChart(session, {
    name: "live-bytes",
    title: "Live bytes over time",
    explanation: "Each point is the highest since the one before.",
    spec: () => ({ allocations: { live: {} } }),
    table: table.element,
  });
  return card(chart.element);
}
