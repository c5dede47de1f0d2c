// Major collections that run in slices, each with what SpiderMonkey's telemetry would report.

/** @import { Session } from "../app/session.js" */
/** @import { CycleReport } from "../engine/types.js" */
/** @import { Section } from "../app/section.js" */

import { card, cardHeading, facts, notes } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { bytes, count, duration, percent } from "../ui/format.js";
import { createAnswer } from "../widgets/answer.js";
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
      onSelect: (index) => session.choose({ "cycles.open": index }),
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
    const answer = createAnswer(session, () => ({ cycle: chosen?.index ?? 0 }));
    const phases = createTable(session, {
      name: "Phases of the cycle",
      spec: () => ({ cycle_phases: chosen?.index ?? 0 }),
      follows: false,
      limit: 6,
      empty: "",
    });
    const [heading, about] = [el("div"), el("div")];
    const detail = el(
      "div",
      { class: "cycle-detail" },
      heading,
      answer.element,
      el("div", { class: "beside" }, about, el("div", {}, phases.element, slices.element)),
    );

    /** By default the cycle that took longest is open. */
    async function show() {
      const cycles = session.report.cycles ?? [];
      chosen = cycles.find((cycle) => String(cycle.index) === session.choice("cycles.open"));
      chosen ??= cycles.reduce((most, cycle) => (cycle.total_ms > most.total_ms ? cycle : most), cycles[0]);

      detail.hidden = !chosen;
      if (!chosen) return table.show();
      fill(heading, cycleHeading(session, chosen));
      fill(about, telemetry(chosen));
      await Promise.all([table.show(), answer.show(), phases.show(), slices.show()]);
    }
    session.on("figures", show);
    session.follow("cycles", show);
    const explanation =
      "Major collections, which run in slices. MMU is the least share of any window that the slices left to the program. Click one for its phases.";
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
    button("Zoom to it", () =>
      session.reveal([start_ms, end_ms], undefined, { isTight: true, choices: { "cycles.open": index } }),
    );
  const explanation = partial && "The trace or the selection leaves some of its slices out.";
  return cardHeading({ title: `Cycle ${index + 1}`, explanation, tools: zoom }, "h3");
}

/** @param {CycleReport} cycle */
function telemetry(cycle) {
  const shown =
    (/** @type {(value: number) => string} */ format) => (/** @type {number | undefined} */ value) =>
      value === undefined ? undefined : format(value);
  const [time, size, number] = [shown(duration), shown(bytes), shown(count)];
  const zones = cycle.zones === undefined ? "" : ` (${cycle.zones_collected ?? "?"} of ${cycle.zones})`;
  return facts([
    ["MMU 20 ms, as reported", shown(percent)(cycle.reported_mmu_20ms)],
    ["MMU 50 ms, as reported", shown(percent)(cycle.reported_mmu_50ms)],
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
