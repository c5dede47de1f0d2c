// One of the engine's tables, which sorts, folds where it is a tree, and saves as CSV.

/** @import { Session } from "../app/session.js" */
/** @import { Node, Sort, TableSpec, TableView } from "../engine/types.js" */
/** @import { RowOptions } from "./columns.js" */

import { card, cardHeading } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { latest } from "../ui/latest.js";
import { bodyRow, saveCsv, showHeading, viewSort } from "./columns.js";
import { slug, viewList } from "./switch.js";

const MORE_ROWS = 200;

/**
 * @typedef {object} TableOptions
 * @property {string} name for screen readers and the exported file
 * @property {TableSpec | (() => TableSpec)} spec
 * @property {number} [limit] how many rows show at first
 * @property {string} [empty] what to say when there are none
 * @property {boolean} [follows] false when its owner calls `show`, and not each change of the figures
 * @property {(view: TableView) => void} [onShown]
 */

/**
 * @param {Session} session
 * @param {TableOptions & RowOptions} options
 */
export function createTable(
  session,
  { name, spec, limit = 10, empty = "Nothing is selected", follows = true, onShown, ...rowOptions },
) {
  const [order, switched] = [viewSort(session, name), viewList(session, `fold.${slug(name)}`)];
  const wanted = () => (typeof spec === "function" ? spec() : spec);
  const [head, body, status] = [el("thead"), el("tbody"), el("span", { class: "muted" })];
  const more = button("Show more", showMore, { class: "quiet" });
  const save = button("CSV", () => saveCsv(session, name, wanted(), order.get()), {
    class: "quiet",
    "aria-label": `Save ${name} as CSV`,
  });
  const table = el("table", { "aria-label": name }, head, body);
  const scroller = el(
    "div",
    { class: "table-scroll", tabindex: 0, role: "group", "aria-label": name },
    table,
  );

  const show = latest(async () => {
    const sort = order.get();
    const request = { table: wanted(), sort, first: 0, count: limit, toggled: switched.items() };
    const view = await session.engine.call("table", request);
    const { columns, rows, total } = view;
    const focused = [...body.rows].findIndex((row) => row.contains(document.activeElement));
    onShown?.(view);
    showHeading(head, columns, sort, sortBy);
    fill(
      body,
      rows.map((row) => {
        const line = bodyRow(columns, row, rowOptions);
        if (row.node) fill(line.cells[0], treeLabel(row.node, row.cells[0][0] ?? ""));
        return line;
      }),
    );
    (body.rows[focused]?.querySelector("button") ?? body.rows[focused])?.focus({ preventScroll: true });
    more.hidden = total <= limit;
    save.hidden = scroller.hidden = total === 0;
    status.textContent = total === 0 ? empty : more.hidden ? "" : `${count(limit)} of ${count(total)}`;
  });

  function showMore() {
    limit += MORE_ROWS;
    return show();
  }

  /**
   * A third click goes back to the table's own order, which for a tree is the tree.
   * @param {Sort} next
   * @param {boolean} isTurnedBack
   */
  function sortBy(next, isTurnedBack) {
    order.set(isTurnedBack ? undefined : next);
    return show();
  }

  /**
   * @param {Node} node
   * @param {string} path
   */
  function treeLabel({ depth, name, is_open }, path) {
    const flip = () => {
      switched.toggle(path);
      return show();
    };
    const attributes = {
      class: "twisty",
      "aria-expanded": String(is_open),
      "aria-label": `Phases of ${path}`,
    };
    const twisty = is_open === null ? el("span", { class: "twisty" }) : button("", flip, attributes);
    const label = el("span", { class: "tree-label" }, twisty, name);
    label.style.setProperty("--depth", String(Math.min(depth, 12)));
    return label;
  }

  if (follows) session.on("figures", show);
  return {
    element: el("div", { class: "table" }, scroller, el("div", { class: "table-foot" }, status, more, save)),
    show,
  };
}

/**
 * A table under its own heading.
 * @param {Session} session
 * @param {TableOptions & RowOptions & { explanation?: string }} options
 */
export function tableCard(session, { explanation, ...options }) {
  return card(cardHeading({ title: options.name, explanation }), createTable(session, options).element);
}
