// The timeline with its overview, its controls and the details of the selected pause.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */

import { card, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { ChartCanvas, pixelOf } from "../../widgets/canvas.js";
import { createChart } from "../../widgets/chart.js";
import { notesOf } from "../write-up/index.js";
import { attachGestures, attachOverviewGestures } from "./gestures.js";
import { createGoTo } from "./go-to.js";
import { createInspector } from "./inspector.js";
import { attachKeys } from "./keys.js";
import { createTools } from "./tools.js";
import { Viewport } from "./viewport.js";

/** The overview, and a little air. */
const BELOW_PLOT = 44;

/** @type {Section} */
export const timelineSection = {
  id: "timeline",
  title: "Timeline",
  applies: ({ lanes }) => lanes.length > 0,
  create,
};

/** @param {Session} session */
function create(session) {
  const viewport = new Viewport(session, () => {
    chart.canvas.redraw();
    showBrush();
  });
  const chart = createChart(session, {
    name: "timeline",
    title: "Timeline",
    explanation: session.hasEveryRow
      ? "Drag to select a range; the figures follow. Click, then scroll, to zoom."
      : "The worst pauses and the outline of the heap. Drag to zoom.",
    tools: createTools(session, viewport),
    above: session.whole.report.time && createGoTo(session),
    spec: () => ({
      timeline: {
        range: viewport.range,
        toggled_lanes: session.whole.lanes
          .map(({ lane }) => lane)
          .filter((lane) => session.view.lane?.includes(lane)),
        selected: session.view.event,
        highlight: session.highlight,
        durations_ms: session.durations,
        notes: notesOf(session).map(({ from_ms, to_ms, text }) => [from_ms, to_ms, text]),
        room: roomBelow(),
        is_outline: !session.hasEveryRow && session.whole.listed_pauses < (session.report.pauses?.count ?? 0),
      },
    }),
    onDrawn: ({ time_scale }) =>
      Object.assign(chart.canvas.element.dataset, { from: time_scale?.from, to: time_scale?.to }),
    onSelect: ({ event }) => event && session.inspect([event.track, event.index]),
  });
  const plot = chart.canvas.element;
  Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: "Timeline. Press ? for its keys." });

  const overview = new ChartCanvas(session, {
    label: "The whole run",
    spec: () => ({ overview: {} }),
    onDrawn: showBrush,
  });
  const brush = el("div", { class: "brush" });
  overview.element.classList.add("overview");
  overview.element.append(brush);

  /** @type {{ width: number, room?: number } | undefined} */
  let measured;
  /** What the first screen has left for the plot. Measured once for a width, so that it holds still. */
  function roomBelow() {
    if (measured?.width !== innerWidth) {
      const top = plot.getBoundingClientRect().top + scrollY;
      const canFit = !session.isComparing && top < innerHeight * 0.75;
      measured = { width: innerWidth, room: canFit ? Math.floor(innerHeight - top - BELOW_PLOT) : undefined };
    }
    return measured.room;
  }

  function showBrush() {
    const scale = overview.drawn?.time_scale;
    if (!scale) return;
    const [left, right] = viewport.range.map((ms) =>
      Math.max(scale.left, Math.min(scale.right, pixelOf(scale, ms))),
    );
    Object.assign(brush.style, { left: `${left}px`, width: `${right - left}px` });
    brush.classList.toggle("is-whole", viewport.isWhole);
  }

  session.on("figures", overview.redraw);
  session.follow("pauses", chart.canvas.redraw);
  attachGestures(chart.canvas, viewport);
  attachOverviewGestures(overview, viewport);
  attachKeys(session, plot, viewport);
  return card(chart.element, overview.element, notes(session.whole.report, "heap"), createInspector(session));
}
