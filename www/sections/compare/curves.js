// The percentile and MMU curves of both runs.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { ComparisonReport } from "../../engine/compare.js" */

import { card } from "../../ui/card.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { SIDES } from "./tables.js";

/** @typedef {{ at: number, baseline?: number, current?: number }} Point */

export const CURVES = /** @type {const} */ ([
  {
    field: "percentile_curve",
    name: "compare-percentiles",
    title: "Pause percentiles",
    explanation: "Lower is better. A curve ends at its longest pause.",
    across: { title: "Percentile", unit: "count", render: (/** @type {Point} */ { at }) => `p${at}` },
    unit: "ms",
  },
  {
    field: "mmu_curve",
    name: "compare-mmu",
    title: "MMU of both runs",
    explanation: "The least share of any window left to the program. Higher is better.",
    across: { title: "Window", unit: "ms" },
    unit: "share",
  },
]);

/**
 * Hidden while neither run has the curve.
 * @param {Session} session
 * @param {(typeof CURVES)[number]} kind
 */
export function createCurves(session, { field, across, unit, ...heading }) {
  /** @type {[number, number][][]} */
  let curves = [[], []];
  /** @type {Column<Point>[]} */
  const columns = [
    { ...across, value: (point) => point.at },
    ...SIDES.map(([side, title]) => ({ title, unit, value: (/** @type {Point} */ point) => point[side] })),
  ];
  const table = createTable(session, { name: heading.title, columns });
  const chart = createChart(session, {
    ...heading,
    level: "h3",
    spec: () => ({ compare: { is_mmu: field === "mmu_curve", curves } }),
    table: table.element,
  });
  const element = card(chart.element);
  element.hidden = true;

  /** @param {ComparisonReport} report */
  function show(report) {
    curves = SIDES.map(([side]) => report[side][field] ?? []);
    const [baseline, current] = curves.map((curve) => new Map(curve));
    const places = [...new Set([...baseline.keys(), ...current.keys()])].sort((a, b) => a - b);
    table.show(places.map((at) => ({ at, baseline: baseline.get(at), current: current.get(at) })));
    element.hidden = places.length === 0;
    return chart.canvas.redraw();
  }
  return { element, show };
}
