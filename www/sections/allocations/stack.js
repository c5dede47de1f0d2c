// Call stacks as text, and tables whose rows open one.

/** @import { Session } from "../../app/session.js" */
/** @import { TableOptions } from "../../widgets/table.js" */

import { copyButton, el, fill } from "../../ui/dom.js";
import { createTable } from "../../widgets/table.js";

/**
 * @param {string} title
 * @param {string[]} frames innermost first
 */
function stackView(title, frames) {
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
 * A table that shows below itself the stacks of the row that was chosen last.
 * @param {Session} session
 * @param {TableOptions & { opensFirst?: boolean }} options
 */
export function createStackTable(session, { opensFirst = false, ...options }) {
  /** @type {number | undefined} */
  let chosen = opensFirst ? 0 : undefined;
  const detail = el("div", { class: "call-stacks" });
  const table = createTable(session, {
    ...options,
    isSelected: (key) => key === chosen,
    onShown: ({ rows }) =>
      fill(
        detail,
        rows.find(({ key }) => key === chosen)?.stacks.map((stack) => stackView(...stack)),
      ),
    async onSelect(key) {
      chosen = key === chosen ? undefined : key;
      await table.show();
      detail.scrollIntoView({ block: "nearest" });
    },
  });
  return { element: el("div", { class: "stack-table" }, table.element, detail), show: table.show };
}
