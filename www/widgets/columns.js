// What tables share: asking the engine for rows, and showing them and their headings.

/** @import { Session } from "../app/session.js" */
/** @import { ColumnView, RowView, Sort, TableSpec } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */

import { button, el } from "../ui/dom.js";
import { cssColor, swatch } from "../ui/theme.js";
import { download, fileStem } from "./download.js";
import { slug } from "./switch.js";

/** Millions of rows are too long for one string. */
const CSV_ROWS_PER_CALL = 100_000;

/**
 * @typedef {object} RowOptions
 * @property {(key: number, row: RowView) => unknown} [onSelect]
 * @property {(key: number) => boolean} [isSelected]
 * @property {(cells: HTMLCollectionOf<HTMLTableCellElement>, row: RowView) => void} [decorate]
 */

/**
 * @param {Session} session
 * @param {string} name
 * @param {TableSpec} table
 * @param {Sort | undefined} sort
 */
export async function saveCsv(session, name, table, sort) {
  const parts = [];
  for (let first = 0; ; first += CSV_ROWS_PER_CALL) {
    const request = { table, sort, first, count: CSV_ROWS_PER_CALL };
    const text = await session.engine.call("table_csv", request);
    if (!text) break;
    parts.push(new Blob([text]));
  }
  download(`${fileStem(session)}-${slug(name)}.csv`, new Blob(parts));
}

/**
 * How the user sorted a table: a choice such as `3` or `3d`.
 * @param {Session} session
 * @param {string} table its name
 */
export function viewSort(session, table) {
  const name = `sort.${slug(table)}`;
  return {
    /** @returns {Sort | undefined} */
    get() {
      const [, column, order] = /^(\d{1,2})(d?)$/.exec(session.choice(name) ?? "") ?? [];
      return column ? { column: Number(column), descending: order === "d" } : undefined;
    },
    /** @param {Sort | undefined} sort */
    set: (sort) => session.choose({ [name]: sort && `${sort.column}${sort.descending ? "d" : ""}` }),
  };
}

/**
 * Replaces a table's heading without losing the keyboard's place in it.
 * @param {HTMLTableSectionElement} head
 * @param {ColumnView[]} columns
 * @param {Sort | undefined} sort
 * @param {(sort: Sort, isTurnedBack: boolean) => unknown} onSort
 */
export function showHeading(head, columns, sort, onSort) {
  const cells = columns.map((column) => {
    const { index, title, hint, starts_descending: atFirst } = column;
    // The same column again turns around.
    const isSorted = sort?.column === index;
    const descending = isSorted ? !sort?.descending : atFirst;
    const label =
      index === null
        ? title
        : button(title, () => onSort({ column: index, descending }, isSorted && descending === atFirst));
    const order = isSorted && (sort?.descending ? "descending" : "ascending");
    return el(
      "th",
      { scope: "col", class: cellClass(column), title: hint ?? undefined, "aria-sort": order },
      label,
    );
  });
  const focused = [...head.querySelectorAll("button")].findIndex((element) => element.matches(":focus"));
  head.replaceChildren(el("tr", {}, cells));
  head.querySelectorAll("button")[focused]?.focus();
}

/** @param {ColumnView} column */
function cellClass({ unit, has_bar }) {
  if (unit === "moment" || unit === "text") return unit;
  return has_bar ? "number with-bar" : "number";
}

/**
 * @param {ColumnView[]} columns
 * @param {RowView} row
 * @param {RowOptions} options
 */
export function bodyRow(columns, row, { onSelect, isSelected, decorate }) {
  const cells = columns.map((column, index) => {
    const [text, share] = row.cells[index];
    const content =
      column.stack === null
        ? (text ?? el("span", { class: "muted" }, column.unit !== "text" && "–"))
        : briefStack(row.stacks[column.stack][1]);
    const title = text !== null && text.length > 24 && text;
    const cell = el(
      "td",
      { class: cellClass(column), title },
      column.has_swatch && swatch(row.swatch),
      content,
    );
    if (share !== null) {
      cell.style.setProperty("--share", String(share));
      cell.style.setProperty("--color", cssColor(row.swatch));
    }
    return cell;
  });
  const element = el("tr", { tabindex: onSelect && 0, class: isSelected?.(row.key) && "is-selected" }, cells);
  decorate?.(element.cells, row);
  if (onSelect) {
    element.onclick = () => onSelect(row.key, row);
    element.onkeydown = (event) => {
      if (event.key === "Enter" && event.target === element) onSelect(row.key, row);
    };
  }
  return element;
}

/**
 * As many frames as may fit, such as `Map::at (map.h:12)`: without parameters, folders or a library.
 * @param {string[]} frames
 * @returns {Child}
 */
function briefStack(frames) {
  const [innermost = "(no stack)", ...callers] = frames.slice(0, 6).map((frame) => {
    const [, name = frame, place = ""] = /^(.*) \(([^()]*)\)$/.exec(frame) ?? [];
    const file = place.split(/[/\\]/).at(-1) ?? "";
    const bare = name.replace(/(?<=[\w>])(?<!operator)\(.*\)( const)?(\+0x\w+)?$/, "");
    return /:\d+$/.test(file) || (file && name.startsWith("0x")) ? `${bare} (${file})` : bare;
  });
  return [innermost, el("span", { class: "muted" }, callers.map((caller) => ` ← ${caller}`).join(""))];
}
