// The threads of one file side by side. Each is a run of its own.

/** @import { Session } from "../../app/session.js" */
/** @import { Switches } from "./ranking.js" */
/** @import { List, Statistic, Thread } from "../../engine/types.js" */

import { card } from "../../ui/card.js";
import { fill } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

const MOST_PANELS = 6;

/**
 * What was clicked is gone afterwards, so the focus goes to the row of the thread.
 * @param {Session} session
 * @param {number} run
 */
export async function openThread(session, run) {
  if (run === session.runIndex) return;
  await session.chooseRun(run, "arenas");
  const row = document.querySelector("#arenas tr.is-selected") ?? document.querySelector(".identity select");
  if (row instanceof HTMLElement) row.focus({ preventScroll: true });
}

/**
 * @param {Session} session
 * @param {Switches} switches
 */
export function createThreads(session, switches) {
  const element = Object.assign(card(), { hidden: true });
  /** The most allocated first. @type {Thread[]} */
  let threads = [];
  /** @type {ReturnType<typeof createParts> | undefined} */
  let parts;
  /** @type {[List, Statistic] | []} */
  let shownFor = [];

  async function show() {
    const [list, statistic] = [switches.list.value, switches.statistic.value];
    if (shownFor.join() === [list, statistic].join()) return;
    shownFor = [list, statistic];
    threads = await session.engine.call("arena_threads", [list, statistic]);
    if (threads.length === 0) return;

    if (!parts) {
      parts = createParts(
        session,
        () => /** @type {[List, Statistic]} */ (shownFor),
        () => threads.slice(0, MOST_PANELS),
        threads.length > MOST_PANELS,
      );
      fill(element, parts.chart.element, parts.table.element);
      element.hidden = false;
    }
    await Promise.all([parts.table.show(), parts.chart.canvas.redraw()]);
  }
  session.on("figures", show);
  session.follow("arenas", show);
  return element;
}

/**
 * @param {Session} session
 * @param {() => [List, Statistic]} chosen
 * @param {() => Thread[]} drawn
 * @param {boolean} isCut
 */
function createParts(session, chosen, drawn, isCut) {
  const { run: noun, many } = session.whole.arena_terms;
  const open = (/** @type {number} */ run) => openThread(session, run);
  const panel = (/** @type {Thread} */ { run, total, largest }) => ({
    run,
    largest,
    title: run === session.runIndex ? `${total.name} (this one)` : total.name,
  });
  const whose = `${isCut ? `the ${MOST_PANELS} largest` : "all"} ${noun.toLowerCase()}s`;
  const chart = createChart(session, {
    name: "arena-threads",
    title: `${noun}s side by side`,
    explanation: `The largest ${many} of ${whose} on one scale, over whole runs. Click a row to open its run.`,
    spec: () => ({ arenas: { threads: drawn().map(panel) } }),
    onSelect: ({ item }) => item !== undefined && open(item),
  });

  const table = createTable(session, {
    name: `Totals by ${noun.toLowerCase()}`,
    spec: () => ({ threads: chosen() }),
    follows: false,
    onSelect: open,
    isSelected: (run) => run === session.runIndex,
  });
  return { chart, table };
}
