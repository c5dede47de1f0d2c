// Is it leaking? The floors after old collections, and how fast they grow.

/** @import { Session } from "../../app/session.js" */
/** @import { Finding, LeakReport } from "../../engine/types.js" */

import { card } from "../../ui/card.js";
import { el, fill } from "../../ui/dom.js";
import { bytes, count, duration } from "../../ui/format.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

const ANSWERS = { fired: "Probably", clear: "No", "cannot-tell": "Cannot tell" };
const HOUR_MS = 3_600_000;

/** @param {Session} session */
export function createLeak(session) {
  const answer = el("div", { class: "leak-answer" });
  const table = createTable(session, { name: "Floors", spec: { report: "floors" } });
  session.on("figures", () => {
    const { leak, findings } = session.report;
    const finding = findings?.find(({ name }) => name === "live-set-growth");
    fill(answer, finding && sentence(finding), leak && growthFigures(leak, finding?.status));
  });
  const chart = createChart(session, {
    name: "leak",
    title: "Is it leaking?",
    explanation:
      "A floor is what the heap still holds after old garbage was collected. A leak keeps raising it.",
    above: answer,
    spec: () => ({ leak: {} }),
    table: table.element,
    onSelect: ({ event }) => event && session.hasEveryRow && session.inspect([event.track, event.index]),
  });
  return card(chart.element);
}

/** @param {Finding} finding */
function sentence({ status, severity, message }) {
  const word = severity === "note" ? "Possibly" : ANSWERS[status];
  return el("p", {}, el("strong", { "data-severity": severity ?? status }, `${word}. `), message);
}

/**
 * @param {LeakReport} leak
 * @param {Finding["status"] | undefined} status
 */
function growthFigures(leak, status) {
  const { floor_count, median_floor_bytes, limit_bytes, includes_garbage } = leak;
  const isGrowing = status === "fired";
  // Stretched to an hour, the slight slope of a short, healthy run would look like a leak.
  const isShort = leak.trend && leak.trend.end_ms - leak.trend.start_ms < HOUR_MS;
  const trend = status === "clear" && isShort ? undefined : leak.trend;
  const signed = (/** @type {number} */ size) => (size > 0 ? "+" : "") + bytes(size);
  const forecast = trend?.time_to_limit_ms;
  const missing = limit_bytes === undefined ? "no maximum in the trace" : "needs 30 min of growth";
  const lack = includes_garbage ? "the floors include garbage" : missing;
  const doubt = includes_garbage && isGrowing ? ", may be too high" : "";
  /** @type {[string, string | false | undefined][]} */
  const figures = [
    ["Growth per hour", trend && signed(trend.bytes_per_hour) + doubt],
    ["95% interval", trend && `${signed(trend.low_bytes_per_hour)} to ${signed(trend.high_bytes_per_hour)}`],
    ["Heap full in", forecast === undefined ? trend && isGrowing && `unknown: ${lack}` : duration(forecast)],
    ["Median floor", bytes(median_floor_bytes)],
    ["Floors", count(floor_count)],
  ];
  const known = figures.filter(([, value]) => value);
  return el(
    "dl",
    {},
    known.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value))),
  );
}
