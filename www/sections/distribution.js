// How pauses are distributed: by length in the histogram, and in time in the MMU curve.

/** @import { Session } from "../app/session.js" */
/** @import { Section } from "../app/section.js" */

import { card } from "../ui/card.js";
import { el } from "../ui/dom.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";
import { createMmu } from "./mmu.js";

/** @type {Section} */
export const distributionSection = {
  id: "distribution",
  title: "Distribution",
  applies: ({ report }) => report.pause_histogram,
  create: (session) =>
    el(
      "div",
      { class: "pair" },
      createHistogram(session),
      session.whole.report.mmu_curve && createMmu(session),
    ),
};

/** @param {Session} session */
function createHistogram(session) {
  /** @param {{ from_ms: number, to_ms: number }} bin */
  async function pick({ from_ms, to_ms }) {
    const isFirst = from_ms === session.report.pause_histogram?.[0].from_ms;
    await session.choose({ "pauses.lengths": String([isFirst ? 0 : from_ms, to_ms]), "pauses.list": "all" });
    document.querySelector(".pause-list")?.scrollIntoView({ block: "nearest" });
  }
  const table = createTable(session, {
    name: "Pause histogram",
    spec: { report: "pause-histogram" },
    onSelect: (bin) => pick((session.report.pause_histogram ?? [])[bin]),
  });
  const chart = createChart(session, {
    name: "pause-histogram",
    title: "Pause lengths",
    explanation: "How many pauses had each length. Click a bar to list them.",
    spec: () => ({ "pause-histogram": {} }),
    table: table.element,
    onSelect: ({ durations }) => durations && pick(durations),
  });
  return card(chart.element);
}
