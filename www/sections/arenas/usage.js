// What the arenas held as the run went on. With times, it has the timeline's range and gestures.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Usage } from "../../engine/arenas.js" */

import { card } from "../../ui/card.js";
import { button } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { attachGestures } from "../timeline/gestures.js";
import { Viewport } from "../timeline/viewport.js";

/** Each size's title and meaning, by its key in the report. @type {Record<string, [string, string?]>} */
export const GAUGES = {
  arena_bytes: ["Held by arenas"],
  request_bytes: ["Requested"],
  committed_bytes: ["Committed pages"],
  system_bytes: ["From the system", "What the heaps have taken from the system"],
  free_bytes: ["Free", "The part of the heaps that lies in holes"],
  mmap_bytes: ["Mapped singly", "Large blocks, each mapped by itself outside the heaps"],
  allocated_bytes: ["Allocated", "Live blocks, rounded up to their size classes"],
  active_bytes: ["Active pages", "The pages that live blocks lie in"],
  resident_bytes: ["Resident", "Active pages, dirty pages and metadata"],
  metadata_bytes: ["Metadata", "The allocator's own records"],
};

/**
 * @param {Session} session
 * @param {Usage} usage of the whole run
 */
export function createUsage(session, usage) {
  const isTimed = usage.axis === "time_ms";
  const canZoom = isTimed && session.hasEveryRow;
  const viewport = new Viewport(session, () => chart.canvas.redraw());
  const reset = button("Reset zoom", () => viewport.reset());
  const table = createTable(session, { name: "Usage", columns: columnsOf(usage) });
  const chart = createChart(session, {
    name: "arena-usage",
    title: isTimed ? "Usage over time" : "Usage over snapshots",
    explanation: `How much memory was held.${canZoom ? " Drag to select a range, scroll to zoom." : ""}`,
    tools: canZoom && reset,
    spec: () => ({ arenas: { usage: { range: canZoom ? viewport.range : undefined } } }),
    table: table.element,
  });
  session.on("figures", () => {
    reset.disabled = !session.range;
    table.show(rowsOf(session.report.arenas?.usage));
  });
  if (canZoom) {
    chart.canvas.element.classList.add("is-zoomable");
    attachGestures(chart.canvas, viewport);
  }
  return card(chart.element);
}

/**
 * @param {Usage} usage
 * @returns {Column<Record<string, number>>[]}
 */
function columnsOf({ axis, series }) {
  const isTimed = axis === "time_ms";
  return [
    { title: isTimed ? "Time" : "Snapshot", unit: isTimed ? "moment" : "count", value: (row) => row.place },
    ...Object.keys(series).map((key) => ({
      title: GAUGES[key]?.[0] ?? key,
      unit: /** @type {const} */ ("bytes"),
      value: (/** @type {Record<string, number>} */ row) => row[key],
    })),
  ];
}

/**
 * Series share a row where they have a point at the same place.
 * @param {Usage | undefined} usage
 */
function rowsOf(usage) {
  const points = Object.entries(usage?.series ?? {}).flatMap(([key, series]) =>
    series.map(([place, bytes]) => ({ key, place, bytes })),
  );
  /** @type {Record<string, number>[]} */
  const rows = [];
  for (const { key, place, bytes } of points.sort((a, b) => a.place - b.place)) {
    const last = rows.at(-1);
    if (last?.place === place && !(key in last)) last[key] = bytes;
    else rows.push({ place, [key]: bytes });
  }
  return rows;
}
