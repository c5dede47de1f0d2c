// The MMU curve, and from a point on it to the worst windows of that length.

/** @import { Session } from "../app/session.js" */
/** @import { MmuPoint, Requests, RunView } from "../engine/types.js" */

import { parseSpan, toggled } from "../app/view.js";
import { card, cardHeading, notes } from "../ui/card.js";
import { button, checkbox, el, fill } from "../ui/dom.js";
import { duration } from "../ui/format.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";

/** Percentile curves cost several passes a window. Past this many pauses they wait to be asked for. */
const QUICK_PAUSES = 50_000;
/** Pauses times windows that one call may take on, so that drawing gets its turn in between. */
const WORK_PER_CALL = 200_000;

/** @param {Session} session */
export function createMmu(session) {
  /** @type {Requests["utilization_percentiles"][1]} */
  let percentiles = [];
  /** The figures that those belong to. @type {RunView | undefined} */
  let percentilesOf;

  /** A shortened report knows only where the worst one starts. @param {number} window */
  function listWorst(window) {
    if (session.hasEveryRow) return session.change({ window }, "replace");
    const start = session.report.mmu_curve?.find((point) => point.window_ms === window)?.start_ms;
    return start !== undefined && session.reveal([start, start + window]);
  }
  const table = createTable(session, {
    name: "MMU",
    spec: () => ({ mmu_curve: { percentiles } }),
    follows: false,
    onSelect: (key) => listWorst((session.report.mmu_curve ?? [])[key].window_ms),
  });
  const addButton = button("Add percentiles", addPercentiles, { class: "quiet", hidden: true });
  const footer = el("div", { class: "card-foot" });

  async function addPercentiles() {
    const figures = session.current;
    const windows = (figures.report.mmu_curve ?? []).map((point) => point.window_ms);
    const step = Math.ceil(WORK_PER_CALL / (figures.report.pauses?.count || 1));
    addButton.hidden = true;
    for (let first = 0; first < windows.length; first += step) {
      const more = await session.engine.call("utilization_percentiles", windows.slice(first, first + step));
      if (session.current !== figures) return;
      percentiles = [...percentiles, ...more];
      await chart.canvas.redraw();
    }
    await table.show();
  }

  session.on("figures", () => {
    const { report } = session;
    const isNew = percentilesOf !== session.current;
    if (isNew) [percentiles, percentilesOf] = [[], session.current];
    table.show();
    if (!isNew) return;
    fill(footer, notes(report, "mmu"), whatCounts(session));
    const pauses = report.pauses?.count ?? 0;
    addButton.hidden = pauses <= QUICK_PAUSES || !session.hasEveryRow;
    if (pauses > QUICK_PAUSES || !session.hasEveryRow) return;
    const added = addPercentiles();
    return pauses * 50 <= WORK_PER_CALL ? added : undefined;
  });
  const chart = createChart(session, {
    name: "mmu",
    title: "Minimum mutator utilization",
    explanation: `MMU: the least share of any time window left to the program. Click for the worst ${session.hasEveryRow ? "windows" : "one"}.`,
    tools: addButton,
    spec: () => ({ mmu: { percentiles, selected_window_ms: session.view.window } }),
    table: table.element,
    onSelect: ({ window }) => window && listWorst(window.window_ms),
  });
  return card(chart.element, footer, createWorstWindows(session));
}

/** Switches for the stops that are not GC pauses. @param {Session} session */
function whatCounts(session) {
  const { stalls, safepoints } = session.whole.report;
  const choice = (/** @type {string} */ name, /** @type {string} */ label) =>
    checkbox(label, session.view.count?.includes(name) ?? false, () =>
      session.change({ count: toggled(session.view.count, name) }),
    );
  const choices = [
    stalls?.count && choice("stalls", "allocation stalls"),
    safepoints?.count && choice("safepoints", "other safepoints"),
  ];
  const offered = /** @type {HTMLElement[]} */ (choices.filter(Boolean));
  if (offered.length === 0 || !session.hasEveryRow) return undefined;
  return el("div", { class: "note tools" }, "Beside GC pauses, count:", offered);
}

/** @param {Session} session */
function createWorstWindows(session) {
  const heading = el("div");
  const length = () => session.view.window ?? 0;
  /** Zooming to one of the windows keeps the range of the list, so that the user can go through them. */
  const listedRange = () =>
    session.choice("range.windows") ? parseSpan(session.choice("range.windows")) : session.range;
  const startOf = (/** @type {number} */ key) => windows?.[key]?.start_ms ?? 0;
  const table = createTable(session, {
    name: "Worst windows",
    empty: "No window of this length has a pause",
    spec: () => ({ worst_windows: windows ?? [] }),
    follows: false,
    onSelect: (key) =>
      session.reveal([startOf(key), startOf(key) + length()], undefined, {
        choices: { "range.windows": String(listedRange() ?? "all") },
      }),
    isSelected: (key) => startOf(key) === session.highlight?.[0],
  });
  const element = el("div", { class: "worst-windows", hidden: true }, heading, table.element);
  /** @type {MmuPoint[] | undefined} */
  let windows;
  let listedFor = "";
  session.on("figures", async () => {
    element.hidden = length() === 0 || !session.hasEveryRow;
    /** @type {Requests["worst_windows"][0]} */
    const wanted = [length(), listedRange() ?? null];
    const key = JSON.stringify([wanted, session.scope.hidden, session.view.count]);
    if (key !== listedFor)
      windows = element.hidden ? undefined : await session.engine.call("worst_windows", wanted);
    listedFor = key;
    const close = button("×", () => session.change({ window: undefined }, "replace"), {
      class: "quiet icon",
      "aria-label": "Close the worst windows",
    });
    const title = `Worst windows of ${duration(length())}`;
    fill(
      heading,
      cardHeading(
        {
          title,
          explanation: "Each is another incident. Click one to zoom the timeline to it.",
          tools: close,
        },
        "h3",
      ),
    );
    await table.show();
  });
  return element;
}
