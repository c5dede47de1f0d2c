// What tables share: how a column reads, sorts and exports a row.

/** @import { Session } from "../app/session.js" */
/** @import { Swatch } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Unit } from "../ui/format.js" */

import { button, el } from "../ui/dom.js";
import { UNITS } from "../ui/format.js";
import { cssColor } from "../ui/theme.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number | null | undefined} value what is sorted and exported
 * @property {Unit | "moment"} [unit] absent for text
 * @property {string} [hint] explains the title
 * @property {(row: Row, isSorted: boolean) => Child} [render] in place of the formatted value
 * @property {(row: Row) => Swatch} [bar] draws the value as a bar of this colour too
 */

/** @typedef {{ title: string, descending: boolean }} Sort */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Sort | undefined} sort
 * @param {((column: Column<Row>) => unknown) | undefined} onSort
 */
export function headingRow(columns, sort, onSort) {
  const cells = columns.map((column) => {
    const order = sort?.title === column.title && (sort.descending ? "descending" : "ascending");
    const label = onSort ? button(column.title, () => onSort(column)) : column.title;
    return el(
      "th",
      { scope: "col", class: cellClass(column), title: column.hint, "aria-sort": order },
      label,
    );
  });
  return el("tr", {}, cells);
}

/** @param {Column<any>} column */
function cellClass({ unit, bar }) {
  if (unit === "moment") return "moment";
  return bar ? "number with-bar" : unit ? "number" : "text";
}

/**
 * Figures start with the largest, text and time from the top; the same column again turns around.
 * @param {Sort | undefined} sort
 * @param {Column<any>} column
 * @returns {Sort}
 */
export function nextSort(sort, { title, unit }) {
  return { title, descending: sort?.title === title ? !sort.descending : Boolean(unit && unit !== "moment") };
}

/**
 * @template Row
 * @param {Session} session
 * @param {Column<Row>[]} columns
 * @param {Row} row
 * @param {{ isSorted?: boolean, greatest?: Map<Column<Row>, number>, onSelect?: (row: Row) => unknown }} options
 */
export function bodyRow(session, columns, row, { isSorted = false, greatest, onSelect }) {
  const cells = columns.map((column) => {
    const value = column.value(row);
    const content = column.render?.(row, isSorted) ?? formatted(session, column, value);
    const hint = typeof value === "string" && value.length > 24 ? value : undefined;
    const cell = el("td", { class: cellClass(column), title: hint }, content);
    if (column.bar && typeof value === "number") {
      cell.style.setProperty("--share", String(Math.abs(value) / (greatest?.get(column) || 1)));
      cell.style.setProperty("--color", cssColor(column.bar(row)));
    }
    return cell;
  });
  const element = el("tr", { tabindex: onSelect && 0 }, cells);
  if (onSelect) {
    element.onclick = () => onSelect(row);
    element.onkeydown = (event) => {
      if (event.key === "Enter" && event.target === element) onSelect(row);
    };
  }
  return element;
}

/**
 * @param {Session} session
 * @param {Column<any>} column
 * @param {string | number | null | undefined} value
 */
function formatted(session, { unit }, value) {
  if (value === undefined || value === null) return el("span", { class: "muted" }, unit ? "–" : "");
  if (typeof value === "string" || !unit) return String(value);
  return unit === "moment" ? session.clock.moment(value) : UNITS[unit].format(value);
}

/**
 * The heading and the raw values, for the engine to write as CSV.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function rawCells(columns, rows) {
  const heading = columns.map(({ title, unit }) => {
    const raw = unit === "moment" ? "ms" : unit && UNITS[unit].raw;
    return raw ? `${title} (${raw})` : title;
  });
  return [heading, ...rows.map((row) => columns.map((column) => column.value(row) ?? null))];
}

/**
 * Replaces a table's heading without losing the keyboard's place in it.
 * @param {HTMLTableSectionElement} head
 * @param {HTMLTableRowElement} row
 */
export function replaceHeading(head, row) {
  const focused = [...head.querySelectorAll("button")].findIndex((element) => element.matches(":focus"));
  head.replaceChildren(row);
  row.querySelectorAll("button")[focused]?.focus();
}
