// The flame graph with its measure, its search and its zoom.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Unit } from "../../ui/format.js" */
/** @import { Allocations, FlameOptions, Focus, FrameRow } from "../../engine/allocations.js" */

import { button, el, fill } from "../../ui/dom.js";
import { percent } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";
import { segmented } from "../../ui/segmented.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { amount, MEASURES } from "./measures.js";

/** The stack that each key zooms to. @type {Record<string, (focus: Focus) => number | null | undefined>} */
const KEYS = {
  ArrowDown: (focus) => focus.callees[0]?.stack,
  ArrowUp: (focus) => focus.caller,
  ArrowLeft: (focus) => focus.previous,
  ArrowRight: (focus) => focus.next,
  End: (focus) => focus.deepest,
  Escape: () => 0,
  Home: () => 0,
};

/**
 * Absent when no site has any figure.
 * @param {Session} session
 * @param {Allocations} allocations
 */
export function createFlame(session, allocations) {
  const offered = MEASURES.filter(({ measure }) => allocations.sites?.some((site) => site[measure]));
  if (offered.length === 0) return undefined;
  /** @type {FlameOptions} */
  const options = { measure: offered[0].measure, zoom: 0, search: "" };
  const zoomTo = (/** @type {number} */ zoom) => change({ zoom });
  const status = createStatus(allocations, (stack) => {
    // The button may be disabled next, and would drop the focus.
    chart.canvas.element.focus({ preventScroll: true });
    return zoomTo(stack);
  });
  const callees = createCallees(session, zoomTo);

  const describe = latest(async () => {
    const { unit } = offered.find(({ measure }) => measure === options.measure) ?? offered[0];
    const focus = await session.engine.call("flame_focus", options);
    if (!focus) return;
    status.show(focus, unit);
    callees.show(focus.callees.map((callee) => ({ ...callee, [unit]: callee.value })));
  });

  /** @param {Partial<FlameOptions>} changed */
  function change(changed) {
    Object.assign(options, changed);
    return Promise.all([chart.canvas.redraw(), describe()]);
  }

  const choices = offered.map(({ measure, title }) => /** @type {const} */ ([measure, title]));
  const measures = segmented("Width of a frame", choices, options.measure, (measure) => change({ measure }));
  const search = el("input", { type: "text", placeholder: "Search frames", "aria-label": "Search frames" });
  search.spellcheck = false;
  search.oninput = () => change({ search: search.value.trim() });
  const chart = createChart(session, {
    name: "allocations",
    title: "Allocations by call stack",
    explanation:
      "A frame is as wide as what it and its callees, below it, allocated. Click one to zoom, or use the arrow keys.",
    above: [el("div", { class: "tools flame-tools" }, measures.element, search), status.element],
    spec: () => ({ allocations: { flame: options } }),
    table: callees.element,
    onSelect: ({ item }) => item !== undefined && zoomTo(item),
  });
  listenToKeys(chart.canvas.element, async (key) => {
    const focus = await session.engine.call("flame_focus", options);
    const stack = focus && KEYS[key](focus);
    if (typeof stack === "number") await zoomTo(stack);
  });
  session.on("figures", describe);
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
  graph.ariaLabel = "Flame graph. Arrow keys zoom to a callee, the caller or a neighbour; Escape shows all.";
  graph.onkeydown = (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    served = served.then(() => follow(event.key));
  };
}

/**
 * @param {Session} session
 * @param {(stack: number) => unknown} zoomTo
 */
function createCallees(session, zoomTo) {
  /** @type {Column<FrameRow & { bytes?: number, count?: number }>[]} */
  const columns = [
    { title: "Callee", value: (callee) => callee.name },
    { title: "Size", unit: "bytes", value: (callee) => callee.bytes },
    { title: "Blocks", unit: "count", value: (callee) => callee.count },
    { title: "Of all", unit: "share", value: (callee) => callee.share, bar: () => ({ series: 0 }) },
  ];
  return createTable(session, {
    name: "Callees",
    columns,
    empty: "This frame has no callees",
    onSelect: (callee) => zoomTo(callee.stack),
  });
}

/**
 * Where the zoom is, the way back, what the search matched, and what the graph leaves out.
 * @param {Allocations} allocations
 * @param {(stack: number) => unknown} zoomTo
 */
function createStatus(allocations, zoomTo) {
  let caller = 0;
  const back = [button("Show all", () => zoomTo(0)), button("Zoom out", () => zoomTo(caller))];
  const [name, size] = [el("span", { class: "ellipsis" }), el("span", { class: "muted" })];
  const matches = el("span", { class: "flame-matches" });
  const coverage = el("p", { class: "note" });
  const words = el("div", { "aria-live": "polite" }, name, size, matches);
  return {
    element: el("div", { class: "flame-status" }, back, words),
    coverage,
    /**
     * @param {Focus} focus
     * @param {Unit} unit
     */
    show(focus, unit) {
      const noun = (/** @type {number} */ blocks) => (blocks === 1 ? "block" : "blocks");
      /** @type {(value: number, share: number) => string} */
      const part = (value, share) =>
        `${amount(allocations, unit, value)}${unit === "count" ? ` ${noun(value)}` : ""} (${percent(share)})`;
      caller = focus.caller ?? 0;
      for (const control of back) control.disabled = focus.caller === null;
      name.textContent = name.title = focus.frame.name;
      size.textContent = part(focus.frame.value, focus.frame.share);
      fill(matches, focus.matched && (focus.matched[0] ? `Matches: ${part(...focus.matched)}` : "No match"));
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
