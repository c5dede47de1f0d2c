// Call stacks as text, and tables whose rows open one.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Child } from "../../ui/dom.js" */

import { copyButton, el, fill } from "../../ui/dom.js";
import { createTable } from "../../widgets/table.js";

/**
 * @param {string} title
 * @param {string[]} frames innermost first
 */
export function stackView(title, frames) {
  const lines = frames.map((frame) => el("li", { title: frame }, el("code", {}, frame)));
  const copy = copyButton(() => frames.join("\n"));
  copy.className = "quiet";
  return el(
    "div",
    { class: "call-stack", role: "group", "aria-label": title },
    el("div", {}, el("h3", {}, title), frames.length > 0 && copy),
    frames.length > 0 ? el("ol", {}, lines) : el("p", { class: "muted" }, "The trace has no stack for this."),
  );
}

/**
 * `Map::at (map.h:12)`: without parameters, folders or a library, so that callers fit beside it.
 * @param {string} frame
 */
function brief(frame) {
  const [, name = frame, place = ""] = /^(.*) \(([^()]*)\)$/.exec(frame) ?? [];
  const file = place.split(/[/\\]/).at(-1) ?? "";
  const bare = name.replace(/(?<=[\w>])(?<!operator)\(.*\)( const)?(\+0x\w+)?$/, "");
  return /:\d+$/.test(file) || (file && name.startsWith("0x")) ? `${bare} (${file})` : bare;
}

/**
 * Sorts and exports the whole stack, and shows as much of it as fits.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string[]} stackOf
 * @returns {Column<Row>}
 */
export function stackColumn(title, stackOf) {
  return {
    title,
    value: (row) => stackOf(row).join(" ← ") || "(no stack)",
    render(row) {
      const [innermost = "(no stack)", ...callers] = stackOf(row).slice(0, 6).map(brief);
      const rest = callers.map((caller) => ` ← ${caller}`);
      return [innermost, el("span", { class: "muted" }, rest.join(""))];
    },
  };
}

/**
 * A table that shows below itself the stacks of the row that was chosen last.
 * @template Row
 * @param {Session} session
 * @param {object} options
 * @param {string} options.name
 * @param {Column<Row>[]} options.columns
 * @param {(row: Row) => Child} options.stacks
 * @param {boolean} [options.opensFirst] the first row is chosen from the start
 */
export function createStackTable(session, { name, columns, stacks, opensFirst = false }) {
  /** @type {Row[]} */
  let rows = [];
  /** @type {Row | undefined} */
  let chosen;
  const detail = el("div", { class: "call-stacks" });
  const table = createTable(session, {
    name,
    columns,
    isSelected: (row) => row === chosen,
    onSelect(row) {
      choose(row === chosen ? undefined : row);
      detail.scrollIntoView({ block: "nearest" });
    },
  });

  /** @param {Row | undefined} row */
  function choose(row) {
    chosen = row;
    table.show(rows);
    fill(detail, row !== undefined && stacks(row));
  }

  return {
    element: el("div", { class: "stack-table" }, table.element, detail),
    /** @param {Row[]} newRows */
    show(newRows) {
      rows = newRows;
      choose(rows.find((row) => row === chosen) ?? (opensFirst ? rows[0] : undefined));
    },
  };
}
