// The figures that allocations have, and how exact they are.

/** @import { Column } from "../../widgets/columns.js" */
/** @import { Unit } from "../../ui/format.js" */
/** @import { Allocations, Amounts, Measure } from "../../engine/allocations.js" */

import { UNITS } from "../../ui/format.js";

/** @type {{ measure: Measure, title: string, unit: Unit, hint: string }[]} */
export const MEASURES = [
  { measure: "live_bytes", title: "Live bytes", unit: "bytes", hint: "Not freed at the end of the trace" },
  { measure: "live_count", title: "Live blocks", unit: "count", hint: "Not freed at the end of the trace" },
  { measure: "peak_bytes", title: "At peak", unit: "bytes", hint: "Live when the whole heap was largest" },
  { measure: "total_bytes", title: "Total bytes", unit: "bytes", hint: "Ever allocated" },
  { measure: "total_count", title: "Total blocks", unit: "count", hint: "Ever allocated" },
  { measure: "live_waste_bytes", title: "Live waste", unit: "bytes", hint: "Got beyond what was asked for" },
  {
    measure: "total_waste_bytes",
    title: "Total waste",
    unit: "bytes",
    hint: "Got beyond what was asked for",
  },
];

/**
 * @param {Allocations} allocations
 * @param {Unit} unit
 * @param {number} value
 */
export function amount({ accuracy }, unit, value) {
  const mark = accuracy === "lower_bound" ? "≥ " : accuracy && unit === "bytes" ? "≈ " : "";
  return mark + UNITS[unit].format(value);
}

/**
 * A column for each figure. The first that the trace has is drawn as a bar too.
 * @param {Allocations} allocations
 * @returns {Column<Amounts>[]}
 */
export function amountColumns(allocations) {
  const barred = MEASURES.find(({ measure }) => allocations[measure]);
  return MEASURES.map(({ measure, title, unit, hint }) => ({
    title,
    unit,
    hint,
    value: (row) => row[measure],
    render: ({ [measure]: value }) => (value === undefined ? undefined : amount(allocations, unit, value)),
    bar: measure === barred?.measure ? () => ({ series: 1 }) : undefined,
  }));
}
