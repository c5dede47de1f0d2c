// A table that scrolls through millions of rows, of which the page holds only those in view.

/** @import { Session } from "../app/session.js" */
/** @import { Sort, TableSpec } from "../engine/types.js" */
/** @import { RowOptions } from "./columns.js" */

import { el } from "../ui/dom.js";
import { latest } from "../ui/latest.js";
import { bodyRow, showHeading, viewSort } from "./columns.js";

/** As in tables.css. */
const ROW_PIXELS = 28;
const ROWS_IN_VIEW = 12;
/** Browsers cap an element's height, so beyond this a pixel of scrolling is several rows. */
const MOST_PIXELS = 4_000_000;

/**
 * @param {Session} session
 * @param {{ name: string, spec: () => TableSpec, onTotal: (total: number, shown: number) => void } & RowOptions} options
 */
export function createLongTable(session, { name, spec, onTotal, ...rowOptions }) {
  const order = viewSort(session, name);
  const sort = () => order.get() ?? { column: 0, descending: false };
  let [first, total, ownScrollTop] = [0, 0, 0];
  const [head, body] = [el("thead"), el("tbody")];
  const track = el("div", {}, el("table", { "aria-label": name }, head, body));
  const element = el(
    "div",
    { class: "table-scroll long", tabindex: 0, role: "group", "aria-label": name },
    track,
  );
  const lastFirst = () => Math.max(0, total - ROWS_IN_VIEW);
  const scrollRange = () => Math.min(lastFirst() * ROW_PIXELS, MOST_PIXELS);

  const show = latest(async () => {
    const request = { table: spec(), sort: sort(), first, count: ROWS_IN_VIEW };
    const view = await session.engine.call("table", request);
    total = view.total;
    const focused = [...body.rows].findIndex((row) => row.matches(":focus"));
    const height = (Math.min(total, ROWS_IN_VIEW) + 1) * ROW_PIXELS;
    element.style.maxHeight = `${height + 1}px`;
    track.style.height = `${height + scrollRange()}px`;
    showHeading(head, view.columns, request.sort, sortBy);
    body.replaceChildren(...view.rows.map((row) => bodyRow(view.columns, row, rowOptions)));
    body.rows[focused]?.focus({ preventScroll: true });
    onTotal(total, view.rows.length);
  });

  /** @param {number} row */
  function scrollToRow(row) {
    first = Math.max(0, Math.min(lastFirst(), Math.round(row)));
    element.scrollTop = (first / (lastFirst() || 1)) * scrollRange();
    ownScrollTop = element.scrollTop;
    return show();
  }

  /** @param {Sort} next */
  function sortBy(next) {
    order.set(next);
    scrollToRow(0);
  }

  element.onscroll = () => {
    if (element.scrollTop === ownScrollTop) return;
    ownScrollTop = -1;
    first = Math.min(lastFirst(), Math.round((element.scrollTop / (scrollRange() || 1)) * lastFirst()));
    show();
  };
  // Wheel and keys move by rows, so that every row can be reached however many there are.
  element.addEventListener("wheel", (event) => {
    if (scrollRange() < MOST_PIXELS || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    scrollToRow(first + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / ROW_PIXELS));
  });
  element.onkeydown = (event) => {
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: ROWS_IN_VIEW,
      PageUp: -ROWS_IN_VIEW,
      End: total,
      Home: -total,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    scrollToRow(first + steps[/** @type {keyof typeof steps} */ (event.key)]);
  };

  return { element, refresh: show, restart: () => scrollToRow(0), sort };
}
