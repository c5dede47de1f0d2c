// Major collections that run in slices, each with what SpiderMonkey's telemetry would report.

/** @import { Session } from "../app/session.js" */
/** @import { CycleReport } from "../engine/types.js" */
/** @import { Section } from "../app/section.js" */

import { card, cardHeading, facts, notes } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { bytes, count, duration } from "../ui/format.js";
import { createTable } from "../widgets/table.js";
import { pauseRowActions } from "./pauses.js";

/** @type {Section} */
export const cyclesSection = {
  id: "cycles",
  title: "Cycles",
  applies: ({ report }) => report.cycles,
  create(session) {
    /** @type {CycleReport | undefined} */
    let chosen;
    const table = createTable(session, {
      name: "Cycles",
      spec: { report: "cycles" },
      follows: false,
      empty: "No cycles are selected",
      onSelect: show,
      isSelected: (index) => index === chosen?.index,
    });
    const slices = createTable(session, {
      name: "Slices",
      spec: () => ({ pauses: { cycle: chosen?.index } }),
      follows: false,
      limit: 8,
      empty: "The trace does not list this cycle's slices",
      ...pauseRowActions(session),
    });
    const [heading, about] = [el("div"), el("div")];
    const detail = el(
      "div",
      { class: "cycle-detail" },
      heading,
      el("div", { class: "beside" }, about, slices.element),
    );

    /** @param {number} [index] the cycle to open; by default the one that took longest */
    async function show(index) {
      const cycles = session.report.cycles ?? [];
      chosen = cycles.find((cycle) => cycle.index === index);
      chosen ??= cycles.reduce((most, cycle) => (cycle.total_ms > most.total_ms ? cycle : most), cycles[0]);

      detail.hidden = !chosen;
      if (!chosen) return table.show();
      fill(heading, cycleHeading(session, chosen));
      fill(about, telemetry(chosen));
      await Promise.all([table.show(), slices.show()]);
    }
    session.on("figures", () => show(chosen?.index));
    const explanation =
      "A major collection and its slices. MMU is recomputed from the slices of that cycle alone.";
    return card(
      cardHeading({ title: "Cycles", explanation }),
      table.element,
      notes(session.whole.report, "cycles"),
      detail,
    );
  },
};

/**
 * @param {Session} session
 * @param {CycleReport} cycle
 */
function cycleHeading(session, { index, start_ms, end_ms, partial }) {
  const zoom =
    start_ms !== undefined &&
    end_ms !== undefined &&
    button("Zoom to it", () => session.reveal([start_ms, end_ms]));
  const explanation = partial && "The trace or the selection leaves some of its slices out.";
  return cardHeading({ title: `Cycle ${index}`, explanation, tools: zoom }, "h3");
}

/** @param {CycleReport} cycle */
function telemetry(cycle) {
  const shown =
    (/** @type {(value: number) => string} */ format) => (/** @type {number | undefined} */ value) =>
      value === undefined ? undefined : format(value);
  const [time, size, number] = [shown(duration), shown(bytes), shown(count)];
  const zones = cycle.zones === undefined ? "" : ` (${cycle.zones_collected ?? "?"} of ${cycle.zones})`;
  return facts([
    ["Mark", time(cycle.mark_ms)],
    ["Mark roots", time(cycle.mark_roots_ms)],
    ["Mark gray", time(cycle.mark_gray_ms)],
    ["Sweep", time(cycle.sweep_ms)],
    ["SCC sweep total", time(cycle.scc_total_ms)],
    ["SCC sweep longest", time(cycle.scc_max_ms)],
    ["All zones collected", cycle.all_zones !== undefined && `${cycle.all_zones ? "yes" : "no"}${zones}`],
    ["Non-incremental", cycle.nonincremental_reason],
    ["Resets", number(cycle.resets)],
    ["Minor GCs", number(cycle.minor_gcs)],
    ["Chunks added", number(cycle.chunks_added)],
    ["Chunks removed", number(cycle.chunks_removed)],
    ["Heap before", size(cycle.heap_before_bytes)],
    ["Heap after", size(cycle.heap_after_bytes)],
  ]);
}
