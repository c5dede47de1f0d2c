// Allocations: bad writes first, then who allocated, how much, in what sizes and when.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { AllocationReport, Quantity } from "../../engine/types.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { segmented } from "../../ui/segmented.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createFlame } from "./flame.js";

import { createPackages } from "./packages.js";
import { createStackTable } from "./stack.js";

/** @type {Section[]} */
export const allocationsSections = [
  {
    id: "allocations",
    title: "Allocations",
    applies: ({ report }) => report.allocations,

    create(session) {
      // Only the live bytes over time depend on the selection.
      const { report } = session.whole;
      const allocations = report.allocations ?? {};
      const { packages, sites, sizes, live_over_time, writes_after_free, overruns } = allocations;
      const remarks = notes(report, "allocations");
      const flame = createFlame(session);
      const charts = [sizes && createSizes(session, allocations), live_over_time && createLive(session)];
      return el(
        "div",
        { class: "stack" },
        writes_after_free &&
          stackCard(
            session,
            { name: "Writes after free", spec: { report: "writes-after-free" }, opensFirst: true },
            "Blocks that were written to after they were freed. Click a row for both its stacks.",
          ),
        overruns &&
          stackCard(
            session,
            { name: "Overruns", spec: { report: "overruns" }, opensFirst: true },
            "Blocks that were written to past their end.",
          ),
        (flame || remarks.length > 0) && card(flame ?? cardHeading({ title: "Allocations" }), remarks),
        charts.some(Boolean) && el("div", { class: "pair" }, charts),
        sites &&
          stackCard(
            session,
            { name: "Largest sites", spec: { report: "allocation-sites" } },
            "The stacks that hold or allocated most, innermost frame first. Click one to read it.",
          ),
        packages && createPackages(session, packages),
      );
    },
  },
];

/**
 * @param {Session} session
 * @param {Parameters<typeof createStackTable>[1]} options
 * @param {string} explanation
 */
function stackCard(session, options, explanation) {
  return card(cardHeading({ title: options.name, explanation }), createStackTable(session, options).element);
}

/**
 * @param {Session} session
 * @param {AllocationReport} allocations
 */
function createSizes(session, allocations) {
  const table = createTable(session, { name: "Block sizes", spec: { report: "block-sizes" } });
  /** @type {[Quantity, string][]} */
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
  const table = createTable(session, { name: "Live bytes over time", spec: { report: "live-bytes" } });
  const chart = createChart(session, {
    name: "live-bytes",
    title: "Live bytes over time",
    explanation: "Each point is the highest since the one before.",
    spec: () => ({ allocations: { live: {} } }),
    table: table.element,
  });
  return card(chart.element);
}
