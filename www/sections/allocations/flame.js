// The flame graph with its measure, its search and its zoom.

/** @import { Session } from "../../app/session.js" */
/** @import { FlameOptions, Focus } from "../../engine/types.js" */

import { button, el, fill } from "../../ui/dom.js";
import { percent } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";
import { createChart } from "../../widgets/chart.js";
import { viewSwitch } from "../../widgets/switch.js";
import { createTable } from "../../widgets/table.js";

/** The stack that each key zooms to. @type {Record<string, (focus: Focus) => number | null | undefined>} */
const KEYS = {
  ArrowDown: (focus) => focus.largest_callee,
  ArrowUp: (focus) => focus.caller,
  ArrowLeft: (focus) => focus.previous,
  ArrowRight: (focus) => focus.next,
  End: (focus) => focus.largest,
  Escape: () => 0,
  Home: () => 0,
};

/**
 * Absent when no site has any figure.
 * @param {Session} session
 */
export function createFlame(session) {
  const offered = session.whole.flame_measures;
  if (offered.length === 0) return undefined;
  const measures = viewSwitch(session, "flame.measure", "Width of a frame", offered);
  /** @returns {FlameOptions} */
  const options = () => ({
    measure: measures.value,
    zoom: session.choice("flame.zoom") ?? "",
    search: session.choice("flame.search") ?? "",
  });

  /** @param {number} stack */
  async function zoomTo(stack) {
    const focus = await session.engine.call("flame_focus", { ...options(), zoom: String(stack) });
    await session.choose({ "flame.zoom": focus?.caller === null ? undefined : focus?.key });
  }
  const status = createStatus((stack) => {
    // The button may be disabled next, and would drop the focus.
    chart.canvas.element.focus({ preventScroll: true });
    return zoomTo(stack);
  });
  const callees = createTable(session, {
    name: "Callees",
    spec: () => ({ callees: options() }),
    empty: "This frame has no callees",
    onSelect: zoomTo,
  });

  const describe = latest(async () => {
    const focus = await session.engine.call("flame_focus", options());
    if (search.value.trim() !== options().search && document.activeElement !== search)
      search.value = options().search;
    if (focus) status.show(focus);
  });

  const search = el("input", { type: "text", placeholder: "Search frames", "aria-label": "Search frames" });
  search.spellcheck = false;
  search.oninput = () => session.choose({ "flame.search": search.value.trim() || undefined });
  const growth = offered[0][0] === "grown_bytes" ? " Growth adds up the stacks that grew." : "";
  const chart = createChart(session, {
    name: "allocations",
    title: "Allocations by call stack",
    explanation: `A frame is as wide as what it and its callees, below it, allocated. Click one to zoom, or use the arrow keys.${growth}`,
    above: [el("div", { class: "tools flame-tools" }, measures.element, search), status.element],
    spec: () => ({ allocations: { flame: options() } }),
    table: callees.element,
    onSelect: ({ item }) => item !== undefined && zoomTo(item),
  });
  listenToKeys(chart.canvas.element, async (key) => {
    const focus = await session.engine.call("flame_focus", options());
    const stack = focus && KEYS[key](focus);
    if (typeof stack === "number") await zoomTo(stack);
  });
  session.on("figures", describe);
  session.follow("flame", () => Promise.all([chart.canvas.redraw(), describe(), callees.show()]));
  return [chart.element, status.coverage];
}

/**
 * Keys are served in turn, since each leads on from where the one before it went.
 * @param {HTMLElement} graph
 * @param {(key: string) => Promise<void>} follow
 */
function listenToKeys(graph, follow) {
  let served = Promise.resolve();
  graph.tabIndex = 0;
  graph.role = "application";
  graph.ariaLabel =
    "Flame graph. Arrow keys zoom to a callee, the caller or a neighbour, End to the largest stack; Escape shows all.";
  graph.onkeydown = (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    served = served.then(() => follow(event.key));
  };
}

/**
 * Where the zoom is, the way back, what the search matched, and what the graph leaves out.
 * @param {(stack: number) => unknown} zoomTo
 */
function createStatus(zoomTo) {
  let caller = 0;
  const back = [button("Show all", () => zoomTo(0)), button("Zoom out", () => zoomTo(caller))];
  const [name, size] = [el("span", { class: "ellipsis" }), el("span", { class: "muted" })];
  const matches = el("span", { class: "flame-matches" });
  const coverage = el("p", { class: "note" });
  const words = el("div", { "aria-live": "polite" }, name, size, matches);
  return {
    element: el("div", { class: "flame-status" }, back, words),
    coverage,
    /** @param {Focus} focus */
    show(focus) {
      caller = focus.caller ?? 0;
      for (const control of back) control.disabled = focus.caller === null;
      name.textContent = name.title = focus.name;
      size.textContent = focus.size;
      fill(matches, focus.matches);
      fill(coverage, coverageNote(focus));
    },
  };
}

/** @param {Focus} focus */
function coverageNote({ is_from_report, covered_share }) {
  const held = covered_share === null ? "" : `, which hold ${percent(covered_share)} of the whole`;
  if (is_from_report) return `Drawn from the largest sites that this report kept${held}.`;
  return held && `The trace lists only its largest sites${held}.`;
}
