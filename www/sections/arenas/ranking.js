// The largest arenas as bars and all of them as a table, under two switches.

/** @import { Session } from "../../app/session.js" */
/** @import { ArenaReport, List, Statistic } from "../../engine/types.js" */

import { card, notes } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { createChart } from "../../widgets/chart.js";
import { viewSwitch } from "../../widgets/switch.js";
import { createTable } from "../../widgets/table.js";

const MOST_BARS = 12;

/** @type {[List, string][]} */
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

/** @typedef {ReturnType<typeof createSwitches>} Switches */

/** Each offers only what this run has. @param {Session} session */
export function createSwitches(session) {
  const { report, arena_terms } = session.whole;
  const lists = LISTS.filter(([name]) => report.arenas?.[name]);
  const statistics = statisticsOf(lists.flatMap(([name]) => report.arenas?.[name] ?? []));
  const [first] = lists.find(([name]) => report.arenas?.[name]?.length) ?? lists[0] ?? LISTS[0];
  const list = viewSwitch(session, "arenas.list", `Which ${arena_terms.many}`, lists, first);
  const statistic = viewSwitch(session, "arenas.statistic", "Statistic", statistics);
  return {
    list,
    statistic,
    first,
    tools: [lists.length > 1 && list.element, statistics.length > 1 && statistic.element],
  };
}

/**
 * @param {Session} session
 * @param {Switches} switches
 */
export function createRanking(session, { list, statistic, first, tools }) {
  const { report } = session.whole;
  const { title, size: size_title, size_meaning } = session.whole.arena_terms;
  const explanation = el("span");

  const table = createTable(session, {
    name: title,
    spec: () => ({ arenas: [list.value, statistic.value] }),
    limit: MOST_BARS,
    empty: "",
  });
  // With only a size for each arena, the table says no more than the bars.
  const isTableOpen = report.arenas?.[first]?.some((arena) => arena.total?.request_bytes !== undefined);
  const chart = createChart(session, {
    name: "arenas",
    title,
    explanation,
    tools,
    spec: () => ({
      arenas: { ranking: { list: list.value, statistic: statistic.value, limit: MOST_BARS, size_title } },
    }),
    table: isTableOpen ? undefined : table.element,
  });

  function show() {
    const { arenas } = session.report;
    // The report leaves out a peak that is the last snapshot.
    const rows = arenas?.[list.value] ?? (list.value === "at_peak" ? arenas?.live : undefined) ?? [];
    const meaning =
      size_meaning && statistic.value === "total"
        ? `, by ${size_meaning}`
        : STATISTIC_MEANINGS[statistic.value];
    explanation.textContent = [
      `${title} ${LIST_MEANINGS[list.value]}${meaning}.`,
      rows.length > MOST_BARS && `The bars are the ${MOST_BARS} largest of ${count(rows.length)} listed.`,
      arenas?.covers_whole_run && "These counters cover the whole run, not the selected range.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  session.on("figures", show);
  session.follow("arenas", () => Promise.all([show(), table.show(), chart.canvas.redraw()]));
  return card(chart.element, isTableOpen && table.element, notes(report, "arenas"));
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
    Object.entries(arena[name] ?? {}).some(([key, value]) => value !== Reflect.get(arena.total ?? {}, key));
  return all.filter(([name]) => name === "total" || arenas.some((arena) => differs(arena, name)));
}
