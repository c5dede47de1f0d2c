// What the arenas held as the run went on. With times, it has the timeline's range and gestures.

/** @import { Session } from "../../app/session.js" */
/** @import { Usage } from "../../engine/types.js" */

import { card } from "../../ui/card.js";
import { button } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { attachGestures } from "../timeline/gestures.js";
import { Viewport } from "../timeline/viewport.js";

/**
 * @param {Session} session
 * @param {Usage} usage of the whole run
 */
export function createUsage(session, usage) {
  const isTimed = usage.axis === "time_ms";
  const canZoom = isTimed && session.hasEveryRow;
  const viewport = new Viewport(session, () => chart.canvas.redraw());
  const reset = button("Reset zoom", () => viewport.reset());
  const table = createTable(session, { name: "Usage", spec: { report: "arena-usage" } });
  const chart = createChart(session, {
    name: "arena-usage",
    title: isTimed ? "Usage over time" : "Usage over snapshots",
    explanation: `How much memory was held.${canZoom ? " Drag to select a range." : ""}`,
    tools: canZoom && reset,
    spec: () => ({ arenas: { usage: { range: canZoom ? viewport.range : undefined } } }),
    table: table.element,
  });
  session.on("figures", () => {
    reset.disabled = !session.range;
  });
  if (canZoom) {
    chart.canvas.element.classList.add("is-zoomable");
    attachGestures(chart.canvas, viewport);
  }
  return card(chart.element);
}
