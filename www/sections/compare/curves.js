// The percentile and MMU curves of both runs.

/** @import { Session } from "../../app/session.js" */
/** @import { ComparisonReport } from "../../engine/types.js" */

import { card } from "../../ui/card.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

export const CURVES = /** @type {const} */ ([
  {
    field: "percentile_curve",
    name: "compare-percentiles",
    title: "Pause percentiles",
    explanation: "Lower is better. A curve ends at its longest pause.",
  },
  {
    field: "mmu_curve",
    name: "compare-mmu",
    title: "MMU of both runs",
    explanation: "The least share of any window left to the program. Higher is better.",
  },
]);

/**
 * Hidden while neither run has the curve.
 * @param {Session} session
 * @param {(typeof CURVES)[number]} kind
 */
export function createCurves(session, { field, ...heading }) {
  /** @type {[[number, number][], [number, number][]]} */
  let curves = [[], []];
  const is_mmu = field === "mmu_curve";
  const table = createTable(session, {
    name: heading.title,
    spec: { compared_curves: { is_mmu } },
    follows: false,
  });
  const chart = createChart(session, {
    ...heading,
    level: "h3",
    spec: () => ({ compare: { is_mmu, curves } }),
    table: table.element,
  });
  const element = card(chart.element);
  element.hidden = true;

  /** @param {ComparisonReport | null} report */
  function show(report) {
    curves = [report?.baseline[field] ?? [], report?.current[field] ?? []];
    element.hidden = curves.flat().length === 0;
    return Promise.all([table.show(), chart.canvas.redraw()]);
  }
  return { element, show };
}
