// Pauses as tables: by kind and cause, the longest, and all of them.

/** @import { Session } from "../app/session.js" */
/** @import { EventReport, NamedStats, PauseQuery } from "../engine/types.js" */
/** @import { Column, Sort } from "../widgets/columns.js" */
/** @import { Section } from "../app/section.js" */

import { card, cardHeading } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { counted, duration } from "../ui/format.js";
import { segmented } from "../ui/segmented.js";
import { swatch, swatchOf } from "../ui/theme.js";
import { download, fileStem } from "../widgets/download.js";
import { createLongTable } from "../widgets/long-table.js";
import { createTable } from "../widgets/table.js";

const CSV_ROWS_PER_CALL = 100_000;

/** @type {Section} */
export const pausesSection = {
  id: "pauses",
  title: "Pauses",
  applies: ({ report }) => report.longest_pauses,
  create: (session) => el("div", { class: "stack" }, createGroups(session), createList(session)),
};

/**
 * @param {Session} session
 * @param {string} kind
 */
const kindLabel = (session, kind) => [swatch(swatchOf(session.whole.kinds, kind)), kind];

/** @param {Session} session */
function createGroups(session) {
  /** @type {() => boolean} */
  const isByKind = () => grouping.value === "kind";
  /** @type {Column<NamedStats>[]} */
  const columns = [
    {
      title: "Name",
      value: (group) => group.name,
      render: ({ name }) => (isByKind() ? kindLabel(session, name) : name),
    },
    { title: "Count", unit: "count", value: (group) => group.count },
    {
      title: "Total",
      unit: "ms",
      value: (group) => group.total_ms,
      bar: ({ name }) => (isByKind() ? swatchOf(session.whole.kinds, name) : "rest"),
    },
    { title: "Of time", unit: "share", value: (group) => group.share },
    { title: "Mean", unit: "ms", value: (group) => group.mean_ms },
    { title: "Median", unit: "ms", value: (group) => group.p50_ms },
    { title: "p90", unit: "ms", value: (group) => group.p90_ms },
    { title: "p99", unit: "ms", value: (group) => group.p99_ms },
    { title: "p99.9", unit: "ms", value: (group) => group.p999_ms },
    { title: "Longest", unit: "ms", value: (group) => group.max_ms },
  ];
  const table = createTable(session, { name: "Pause groups", columns, empty: "No pauses are selected" });
  const show = () =>
    table.show((isByKind() ? session.report.pauses_by_kind : session.report.pauses_by_cause) ?? []);
  const grouping = segmented(
    "Group by",
    [
      ["kind", "By kind"],
      ["cause", "By cause"],
    ],
    "kind",
    show,
  );
  session.on("figures", show);
  const { pauses_by_kind, pauses_by_cause } = session.whole.report;
  return (
    pauses_by_kind &&
    card(
      cardHeading({ title: "Pauses by kind and cause", tools: pauses_by_cause && grouping.element }),
      table.element,
    )
  );
}

/**
 * The titles, in lower case, are what the engine sorts by.
 * @param {Session} session
 * @returns {Column<EventReport>[]}
 */
export function pauseColumns(session) {
  const sample = session.whole.report.longest_pauses ?? [];
  /** @type {Column<EventReport>[]} */
  const columns = [
    session.whole.report.time
      ? { title: "Start", unit: "moment", value: (pause) => pause.start_ms }
      : { title: "Number", unit: "count", value: (pause) => pause.index + 1 },
    { title: "Duration", unit: "ms", value: (pause) => pause.duration_ms },
    { title: "Kind", value: (pause) => pause.kind, render: (pause) => kindLabel(session, pause.kind) },
    { title: "Cause", value: (pause) => [pause.cause, ...(pause.remarks ?? [])].filter(Boolean).join(" · ") },
    { title: "Before", unit: "bytes", hint: "Heap in use before", value: (pause) => pause.before_bytes },
    { title: "After", unit: "bytes", hint: "Heap in use after", value: (pause) => pause.after_bytes },
  ];
  return columns.filter((column) => sample.some((pause) => (column.value(pause) ?? "") !== ""));
}

/**
 * What a table of pauses does with its rows.
 * @param {Session} session
 */
export function pauseRowActions(session) {
  return {
    onSelect: (/** @type {EventReport} */ pause) => session.inspect(["pauses", pause.index]),
    isSelected: (/** @type {EventReport} */ pause) =>
      session.view.event?.[0] === "pauses" && session.view.event[1] === pause.index,
  };
}

/** @param {Session} session */
function createList(session) {
  const shared = { columns: pauseColumns(session), ...pauseRowActions(session) };
  const longest = createTable(session, {
    name: "Longest pauses",
    empty: "No pauses are selected",
    ...shared,
  });
  const status = el("span", { class: "muted" });
  /** @type {(sort: Sort) => PauseQuery} */
  const query = ({ title, descending }) => ({
    sort: title === "Number" ? "start" : title.toLowerCase(),
    descending,
    durations_ms: session.durations,
  });
  const all = createLongTable(session, {
    name: "All pauses",
    sort: { title: shared.columns[0].title, descending: false },
    fetch: (sort, first, count) => session.engine.call("pause_rows", { query: query(sort), first, count }),
    onTotal: (total) =>
      fill(status, counted(total, "pause"), !session.hasEveryRow && " that this report kept"),
    ...shared,
  });
  const save = button("CSV", () => saveCsv(session, query(all.sort())), {
    class: "quiet",
    "aria-label": "Save the listed pauses as CSV",
  });
  const allPanel = el(
    "div",
    { class: "table" },
    all.element,
    el("div", { class: "table-foot" }, status, save),
  );
  const filter = el("span");
  const mode = segmented(
    "Pauses to list",
    [
      ["longest", "Longest"],
      ["all", "All"],
    ],
    "longest",
    (value) => (value === "longest" ? session.pickDurations(undefined) : show()),
  );

  /** @type {unknown[]} */
  let listed = [];
  function show() {
    const { durations, current } = session;
    [longest.element.hidden, allPanel.hidden] = [mode.value === "all", mode.value !== "all"];
    const clear = () => session.pickDurations(undefined);
    fill(
      filter,
      durations &&
        button(`${duration(durations[0])} to ${duration(durations[1])} ×`, clear, {
          class: "chip",
          title: "List pauses of any length",
        }),
    );
    if (mode.value === "longest") return longest.show(session.report.longest_pauses ?? []);
    const isSame = listed[0] === current && listed[1] === durations;
    listed = [current, durations];
    return isSame ? all.refresh() : all.restart();
  }
  session.on("figures", show);
  session.on("durations", (durations) => {
    if (durations) mode.set("all");
    return show();
  });
  const heading = cardHeading({
    title: "Pause by pause",
    explanation: "Click one for its details.",
    tools: [filter, mode.element],
  });
  return el("section", { class: "card pause-list" }, heading, longest.element, allPanel);
}

/**
 * In parts, since millions of rows are too long for one string.
 * @param {Session} session
 * @param {PauseQuery} query
 */
async function saveCsv(session, query) {
  const parts = [];
  for (let first = 0; ; first += CSV_ROWS_PER_CALL) {
    const text = await session.engine.call("pause_csv", { query, first, count: CSV_ROWS_PER_CALL });
    if (!text) return download(`${fileStem(session)}-pauses.csv`, new Blob(parts));
    parts.push(new Blob([text]));
  }
}
