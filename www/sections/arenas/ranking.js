// The largest arenas as bars and all of them as a table, under two switches.

/** @import { Session } from "../../app/session.js" */
/** @import { RunReport } from "../../engine/types.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { ArenaReport, ListName, Statistic } from "../../engine/arenas.js" */

import { card, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { segmented } from "../../ui/segmented.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

const MOST_BARS = 12;

/** @type {[ListName, string][]} */
const LISTS = [
  ["all", "All"],
  ["live", "Live"],
  ["at_peak", "At peak"],
];
const LIST_MEANINGS = { all: "that ever began", live: "alive at the end", at_peak: "alive at the peak" };
const STATISTIC_MEANINGS = {
  total: ", added up by name",
  max: ", by the most that one of each name reached",
  average: ", averaged by name",
};

/** Each a key, a title and a hint. */
const COUNTERS = [
  ["allocated_bytes", "Allocated", "Blocks taken from the system"],
  ["request_bytes", "Requested", "What was asked for, reuse included, so it can exceed what was allocated"],
  ["alignment_bytes", "Padding", "Added to requests to align them"],
  ["reuse_bytes", "Reused", "The part of the requests that a free list served"],
  ["freelist_bytes", "Freed", "Put on a free list; a reuse takes nothing off"],
  ["request_count", "Requests"],
  ["reuse_count", "Reuses"],
  ["freelist_count", "Frees"],
  ["reset_count", "Resets"],
];

const WORDS = { title: "Arenas", many: "arenas", run: "Thread", size: "Allocated" };
/** @type {Record<string, Partial<typeof WORDS>>} */
const OWN_WORDS = {
  "v8-zones": { title: "Zones", many: "zones", run: "Isolate" },
  "malloc-info": { title: "Heaps", many: "heaps", size: "From the system" },
  "jemalloc-stats": { size: "Active pages" },
};

/** What the runtime calls its arenas, its runs, and the bytes that an arena holds. @param {RunReport} report */
export function wordsOf({ format }) {
  return { ...WORDS, ...OWN_WORDS[format] };
}

/**
 * @param {Session} session
 * @param {(list: ListName, statistic: Statistic) => unknown} onChoose
 */
export function createRanking(session, onChoose) {
  const { report } = session.whole;
  const { title, many, size: size_title } = wordsOf(report);
  const lists = LISTS.filter(([name]) => report.arenas?.[name]);
  const statistics = statisticsOf(lists.flatMap(([name]) => report.arenas?.[name] ?? []));
  const choose = () => {
    show();
    chart.canvas.redraw();
    onChoose(list.value, statistic.value);
  };
  const first = lists.find(([name]) => report.arenas?.[name]?.length) ?? lists[0];
  const list = segmented(`Which ${many}`, lists, first[0], choose);
  const statistic = segmented("Statistic", statistics, "total", choose);
  const explanation = el("span");
  const columns = columnsOf(report, () => statistic.value);
  const table = createTable(session, { name: title, columns, limit: MOST_BARS, empty: "" });
  // With only a size for each arena, the table says no more than the bars.
  const isTableOpen = report.arenas?.[first[0]]?.some((arena) => arena.total?.request_bytes !== undefined);
  const chart = createChart(session, {
    name: "arenas",
    title,
    explanation,
    tools: [lists.length > 1 && list.element, statistics.length > 1 && statistic.element],
    spec: () => ({
      arenas: { ranking: { list: list.value, statistic: statistic.value, limit: MOST_BARS, size_title } },
    }),
    table: isTableOpen ? undefined : table.element,
  });

  function show() {
    const { arenas } = session.report;
    // The report leaves out a peak that is the last snapshot.
    const rows = arenas?.[list.value] ?? (list.value === "at_peak" ? arenas?.live : undefined) ?? [];
    const size = (/** @type {ArenaReport} */ arena) => arena[statistic.value]?.allocated_bytes ?? -1;
    table.show(rows.toSorted((a, b) => size(b) - size(a)));
    explanation.textContent = [
      `${title} ${LIST_MEANINGS[list.value]}${meaningOf(report, statistic.value)}.`,
      rows.length > MOST_BARS && `The bars are the ${MOST_BARS} largest of ${count(rows.length)} listed.`,
      arenas?.covers_whole_run && "These counters cover the whole run, not the selected range.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  session.on("figures", show);
  session.on("figures", () => onChoose(list.value, statistic.value));
  return card(chart.element, isTableOpen && table.element, notes(report, "arenas"));
}

/**
 * A native allocator has one arena of each name, and its own idea of their size.
 * @param {RunReport} report
 * @param {Statistic} statistic
 */
function meaningOf({ format }, statistic) {
  if (format === "jemalloc-stats") return ", by their active pages";
  if (format !== "malloc-info") return STATISTIC_MEANINGS[statistic];
  return statistic === "max"
    ? ", by the most that each has held"
    : ", by what each holds of the system's memory";
}

/**
 * Only those that differ from the total somewhere.
 * @param {ArenaReport[]} arenas
 */
function statisticsOf(arenas) {
  /** @type {[Statistic, string][]} */
  const all = [
    ["total", "Total"],
    ["max", "Maximum"],
    ["average", "Average"],
  ];
  /** @type {(arena: ArenaReport, name: Statistic) => boolean} */
  const differs = (arena, name) =>
    Object.entries(arena[name] ?? {}).some(([key, value]) => value !== arena.total?.[key]);
  return all.filter(([name]) => name === "total" || arenas.some((arena) => differs(arena, name)));
}

/**
 * @param {RunReport} report
 * @param {() => Statistic} statistic
 * @returns {Column<ArenaReport>[]}
 */
function columnsOf(report, statistic) {
  const [size, ...others] = counterColumns(
    (/** @type {ArenaReport} */ arena, key) => arena[statistic()]?.[key],
  );
  return [
    { title: "Name", value: (arena) => arena.name },
    {
      title: "Count",
      unit: "count",
      hint: "How many have this name",
      value: (arena) => (report.allocator ? undefined : arena.count),
    },
    { ...size, title: wordsOf(report).size },
    ...others,
  ];
}

/**
 * @template Row
 * @param {(row: Row, key: string) => number | null | undefined} counter
 * @returns {Column<Row>[]}
 */
export function counterColumns(counter) {
  return COUNTERS.map(([key, title, hint]) => ({
    title,
    hint,
    unit: key.endsWith("_bytes") ? "bytes" : "count",
    value: (row) => counter(row, key),
  }));
}
