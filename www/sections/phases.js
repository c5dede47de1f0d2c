// Where the time went: the tree of phases, and which of them took the time in each pause.

/** @import { Session } from "../app/session.js" */

/** @import { Section } from "../app/section.js" */

import { card, cardHeading, notes } from "../ui/card.js";
import { el } from "../ui/dom.js";
import { createChart } from "../widgets/chart.js";
import { viewSwitch } from "../widgets/switch.js";
import { createTable } from "../widgets/table.js";

const BY_PAUSE = {
  title: "Phases, pause by pause",
  explanation: "Which phase took the time in each pause.",
  spec: () => ({ phases: {} }),
};
const TOTALS = {
  title: "Slowest phases",
  explanation: "Self time, over all pauses.",
  spec: () => ({ "phase-totals": {} }),
};

/** @type {Section} */
export const phasesSection = {
  id: "phases",
  title: "Phases",
  applies: ({ report }) => report.phases,
  create(session) {
    const { report, listed_pauses } = session.whole;
    const form = listed_pauses > 0 && session.hasEveryRow ? BY_PAUSE : TOTALS;
    const chart = createChart(session, {
      name: "phases",
      ...form,
      onSelect: ({ event }) => event && session.inspect([event.track, event.index]),
    });
    return el(
      "div",
      { class: "stack" },
      card(chart.element),
      card(createTree(session), notes(report, "phases")),
    );
  },
};

/** @param {Session} session */
function createTree(session) {
  const all = session.whole.report.phases ?? [];

  const hasBoth = all.some((phase) => phase.outside_pauses) && all.some((phase) => !phase.outside_pauses);
  const isOutside = () => (hasBoth ? where.value === "outside" : Boolean(all[0]?.outside_pauses));
  /** @type {() => import("../engine/types.js").TableSpec} */
  const spec = () => ({ phase_tree: { outside_pauses: isOutside() } });
  const table = createTable(session, { name: "Phases", spec, limit: 16 });
  const where = viewSwitch(session, "phases.where", "Phases to list", [
    ["inside", "In pauses"],
    ["outside", "Outside pauses"],
  ]);
  session.follow("phases", table.show);
  const explanation = "Total time includes the phases inside; self time does not.";
  return [cardHeading({ title: "Phase times", explanation, tools: hasBoth && where.element }), table.element];
}
