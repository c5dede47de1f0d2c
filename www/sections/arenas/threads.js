// The threads of one file side by side. Each is a run of its own.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { ListName, Statistic, Thread } from "../../engine/arenas.js" */

import { card } from "../../ui/card.js";
import { fill } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { counterColumns, wordsOf } from "./ranking.js";

const MOST_PANELS = 6;

/**
 * Stays hidden unless the file has several threads.
 * @param {Session} session
 */
export function createThreads(session) {
  const element = Object.assign(card(), { hidden: true });
  /** The most allocated first. @type {Thread[]} */
  let threads = [];
  /** @type {ReturnType<typeof createParts> | undefined} */
  let parts;
  let shownFor = "";

  /**
   * @param {ListName} list
   * @param {Statistic} statistic
   */
  async function show(list, statistic) {
    if (session.overview.runs.length < 2 || shownFor === list + statistic) return;
    shownFor = list + statistic;
    threads = await session.engine.call("arena_threads", [list, statistic]);
    if (threads.length < 2) return;
    threads.sort((a, b) => (b.total.allocated_bytes ?? 0) - (a.total.allocated_bytes ?? 0));
    if (!parts) {
      parts = createParts(session, () => threads.slice(0, MOST_PANELS), threads.length > MOST_PANELS);
      fill(element, parts.chart.element, parts.table.element);
      element.hidden = false;
    }
    parts.table.show(threads);
    await parts.chart.canvas.redraw();
  }
  return { element, show };
}

/**
 * @param {Session} session
 * @param {() => Thread[]} drawn
 * @param {boolean} isCut
 */
function createParts(session, drawn, isCut) {
  const { run: noun, many, title } = wordsOf(session.whole.report);
  const open = (/** @type {number} */ run) => run !== session.runIndex && session.chooseRun(run);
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
  /** @type {Column<Thread>[]} */
  const columns = [
    { title: noun, value: ({ total }) => total.name },
    { title, unit: "count", value: ({ total }) => total.count },
    ...counterColumns((/** @type {Thread} */ { total }, key) => Reflect.get(total, key)),
  ];
  const table = createTable(session, {
    name: `Totals by ${noun.toLowerCase()}`,
    columns,
    onSelect: ({ run }) => open(run),
    isSelected: ({ run }) => run === session.runIndex,
  });
  return { chart, table };
}
