// Allocations: bad writes first, then who allocated, how much, in what sizes and when.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { AllocationReport, Quantity } from "../../engine/types.js" */

import { card, cardHeading, notes } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { viewSwitch } from "../../widgets/switch.js";
import { createTable } from "../../widgets/table.js";
import { createFlame } from "./flame.js";

import { createPackages } from "./packages.js";
import { createStackTable } from "./stack.js";

/** @type {Section[]} */
export const allocationsSections = [
  {
    id: "allocations",
    title: "Allocations",
    applies: ({ report }) => report.allocations ?? report.suspects,

    create(session) {
      const { report } = session.whole;
      const allocations = report.allocations ?? {};
      const { packages, sites, sizes, live_over_time, writes_after_free, overruns } = allocations;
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
        report.suspects &&
          stackCard(
            session,
            { name: "Suspects", spec: { report: "suspects" }, empty: "None in this range" },
            "Code that the recording points at. Click a row for its stack.",
          ),
        report.allocations && createCallers(session, allocations),
        flame && card(flame),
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
 * @param {AllocationReport} allocations
 */
function createCallers(session, { callers }) {
  const [answer, remarks] = [el("p", { class: "lead-answer" }), el("div")];
  session.on("figures", () => {
    fill(answer, session.report.allocations?.answer ?? "No caller is known to have allocated anything here.");
    fill(remarks, notes(session.report, "allocations"));
  });
  const table =
    callers &&
    createTable(session, {
      name: "Callers",
      spec: { report: "callers" },
      limit: 5,
      empty: "Nothing was sampled in this range",
    });
  const explanation = "A caller is the first function outside the allocator and the standard library.";
  return card(
    cardHeading({ title: "Which code has the bytes", explanation }),
    answer,
    table?.element,
    remarks,
  );
}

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
  const quantity = viewSwitch(session, "sizes.height", "Height of a bar", choices);
  session.follow("sizes", () => chart.canvas.redraw());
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
  const showAll = button("Whole run", () => session.selectRange(undefined), { class: "quiet" });
  session.on("figures", () => {
    showAll.disabled = !session.range;
  });

  /** A profile has no timeline, so this is where its range is chosen. @param {number} index of a point */
  function selectAround(index) {
    const points = session.report.allocations?.live_over_time ?? [];
    const reach = Math.ceil(points.length / 20);
    const [from, to] = [points[index - reach - 1] ?? points[0], points[index + reach] ?? points.at(-1)];
    return session.selectRange([from.at_ms, to.at_ms], {}, { "flame.measure": "total_bytes" });
  }

  const canSelect = session.hasEveryRow && session.whole.report.allocations?.has_times;
  const chart = createChart(session, {
    name: "live-bytes",
    title: "Live bytes over time",
    explanation: `Each point is the highest since the one before.${canSelect ? " Click one to see who allocated then." : ""}`,
    tools: canSelect && showAll,
    spec: () => ({ allocations: { live: {} } }),
    table: table.element,
    onSelect: ({ item }) => canSelect && item !== undefined && selectAround(item),
  });
  return card(chart.element);
}
