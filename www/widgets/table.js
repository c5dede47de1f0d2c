// A sortable table of rows that the page holds, with CSV export.

/** @import { Session } from "../app/session.js" */
/** @import { Column, Sort } from "./columns.js" */

import { button, el } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { bodyRow, headingRow, nextSort, rawCells, replaceHeading } from "./columns.js";
import { download, fileStem } from "./download.js";

const MORE_ROWS = 200;

/**
 * Columns that no row has a value for are left out.
 * @template Row
 * @param {Session} session
 * @param {object} options
 * @param {string} options.name for screen readers and the exported file
 * @param {Column<Row>[]} options.columns
 * @param {number} [options.limit] how many rows show at first
 * @param {string} [options.empty] what to say when there are none
 * @param {(row: Row) => unknown} [options.onSelect]
 * @param {(row: Row) => boolean} [options.isSelected]
 * @param {(row: Row) => boolean} [options.isFolded] hidden while the rows are in their own order
 */
export function createTable(
  session,
  { name, columns, limit = 10, empty = "Nothing is selected", ...options },
) {
  /** @type {Row[]} */
  let rows = [];
  /** @type {Sort | undefined} */
  let sort;
  const [head, body] = [el("thead"), el("tbody")];
  const status = el("span", { class: "muted" });
  const more = button("Show more", () => show(rows, limit + MORE_ROWS), { class: "quiet" });
  const save = button("CSV", saveCsv, { class: "quiet", "aria-label": `Save ${name} as CSV` });
  const table = el("table", { "aria-label": name }, head, body);
  const scroller = el(
    "div",
    { class: "table-scroll", tabindex: 0, role: "group", "aria-label": name },
    table,
  );
  const element = el(
    "div",
    { class: "table" },
    scroller,
    el("div", { class: "table-foot" }, status, more, save),
  );

  const filledColumns = () =>
    columns.filter((column) => rows.some((row) => (column.value(row) ?? "") !== ""));

  function sorted() {
    const column = columns.find(({ title }) => title === sort?.title);
    if (!column) return rows;
    const direction = sort?.descending ? -1 : 1;
    return rows.toSorted((a, b) => {
      const [first, second] = [column.value(a) ?? -Infinity, column.value(b) ?? -Infinity];
      if (!column.unit)
        return direction * String(first).localeCompare(String(second), "en", { numeric: true });
      return direction * (Number(first > second) - Number(first < second));
    });
  }

  async function saveCsv() {
    const csv = await session.engine.call("csv", rawCells(filledColumns(), sorted()));
    download(`${fileStem(session)}-${name.toLowerCase().replaceAll(/\W+/g, "-")}.csv`, csv);
  }

  /** @param {Column<Row>} column */
  function sortBy(column) {
    // A third click goes back to the table's own order, which for a tree is the tree.
    const isTurned =
      sort?.title === column.title && sort.descending !== nextSort(undefined, column).descending;
    sort = isTurned ? undefined : nextSort(sort, column);
    show(rows);
  }

  /** @param {Row[]} newRows */
  function show(newRows, newLimit = limit) {
    [rows, limit] = [newRows, newLimit];
    const shown = filledColumns();
    const listed = sort ? sorted() : rows.filter((row) => !options.isFolded?.(row));
    const largest = (/** @type {Column<Row>} */ column) =>
      rows.reduce((most, row) => Math.max(most, Math.abs(Number(column.value(row)) || 0)), 0);
    const greatest = new Map(shown.filter((column) => column.bar).map((column) => [column, largest(column)]));
    const focused = [...body.rows].findIndex((row) => row.contains(document.activeElement));
    replaceHeading(head, headingRow(shown, sort, sortBy));
    body.replaceChildren(
      ...listed.slice(0, limit).map((row) => {
        const line = bodyRow(session, shown, row, {
          isSorted: Boolean(sort),
          greatest,
          onSelect: options.onSelect,
        });
        line.classList.toggle("is-selected", options.isSelected?.(row) ?? false);
        return line;
      }),
    );
    (body.rows[focused]?.querySelector("button") ?? body.rows[focused])?.focus({ preventScroll: true });
    more.hidden = listed.length <= limit;
    save.hidden = scroller.hidden = rows.length === 0;
    status.textContent =
      rows.length === 0 ? empty : more.hidden ? "" : `${count(limit)} of ${count(listed.length)}`;
  }

  return { element, show: (/** @type {Row[]} */ newRows) => show(newRows) };
}
