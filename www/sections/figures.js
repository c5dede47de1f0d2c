// The row of key figures.

/** @import { Session } from "../app/session.js" */
/** @import { Figure } from "../app/section.js" */

import { notes } from "../ui/card.js";
import { el, fill } from "../ui/dom.js";
import { duration, UNITS } from "../ui/format.js";

/** @type {Figure[]} */
const COMMON = [
  { path: "pauses.count", label: "Pauses", unit: "count", hint: "Times the collector stopped the program" },
  { path: "pauses.total_ms", label: "Time paused", unit: "ms" },
  { path: "pauses.share", label: "Share of time", unit: "share", hint: "Time paused against running time" },
  { path: "pauses.p50_ms", label: "Median", unit: "ms" },
  { path: "pauses.p99_ms", label: "p99", unit: "ms", hint: "99% of pauses are this long or shorter" },
  { path: "pauses.max_ms", label: "Longest", unit: "ms" },
  {
    path: "stalls.max_ms",
    label: "Longest stall",
    unit: "ms",
    hint: "One thread waiting for memory; no pause",
  },
  { path: "heap.peak_used_bytes", label: "Peak heap", unit: "bytes" },
  { path: "heap.last_used_bytes", label: "After last GC", unit: "bytes" },
  { path: "heap.allocation_bytes_per_s", label: "Allocation", unit: "rate", isEstimate: true },
  { path: "heap.promotion_bytes_per_s", label: "Promotion", unit: "rate", isEstimate: true },
];

/**
 * @param {Session} session
 * @param {() => Figure[]} more those of the run's sections
 */
export function createFigures(session, more) {
  const element = el("section", { class: "figures", "aria-label": "Key figures" });
  session.on("figures", () => {
    const tiles = [...COMMON, ...more()].map((figure) => tile(session, figure)).filter(Boolean);
    fill(
      element,
      tiles.length > 0 && el("dl", { class: "card" }, tiles),
      scope(session),
      notes(session.report, "run", "pauses"),
    );
    element.hidden = element.childElementCount === 0;
  });
  return element;
}

/**
 * A figure that the whole run has keeps its place when the selection lacks it, so the row is steady.
 * @param {Session} session
 * @param {Figure} figure
 */
function tile(session, { path, label, unit, hint, isEstimate }) {
  const at = (/** @type {any} */ report) => path.split(".").reduce((value, key) => value?.[key], report);
  const value = at(session.report);
  if (typeof value !== "number" && typeof at(session.whole.report) !== "number") return undefined;
  const shown =
    typeof value === "number"
      ? el(
          "dd",
          { "data-stat": path, "data-value": value },
          (isEstimate ? "≈ " : "") + UNITS[unit].format(value),
        )
      : el("dd", { class: "muted" }, "–");
  return el(
    "div",
    { title: hint ?? (isEstimate && "An estimate from the sizes around collections") },
    el("dt", {}, label),
    shown,
  );
}

/** Says when the figures are not those of the whole run. @param {Session} session */
function scope({ range, view, clock, report, hasEveryRow }) {
  if (!hasEveryRow) return undefined;
  const hidden = [...(view.hideKind ?? []), ...(view.hideCause ?? [])];
  const parts = [
    range &&
      report.time &&
      `from ${clock.moment(range[0])} to ${clock.moment(range[1])} (${duration(range[1] - range[0])})`,
    hidden.length > 0 && `without ${hidden.join(", ")}`,
  ].filter(Boolean);
  return parts.length > 0 && el("p", { class: "scope" }, `Figures ${parts.join(", ")}`);
}
