// The row of key figures.

/** @import { Session } from "../app/session.js" */
/** @import { KeyFigure } from "../engine/types.js" */

import { notes } from "../ui/card.js";
import { el, fill } from "../ui/dom.js";
import { duration } from "../ui/format.js";

/** @param {Session} session */
export function createFigures(session) {
  const [row, scope] = [createFigureRow(session, "figures"), el("p", { class: "scope ellipsis" })];
  row.classList.add("card");
  const element = el("section", { class: "figures", "aria-label": "Key figures" }, row, scope);
  /** @type {HTMLElement[]} */
  let standing = [];
  session.on("figures", () => {
    // The whole run's notes change while a log is followed.
    for (const note of standing) note.remove();
    standing = notes(session.whole.report, "run", "pauses");
    element.append(...standing);
    // All that a range adds goes in one line, which is always there, so the timeline stays in its place.
    const isNew = (/** @type {HTMLElement} */ note) =>
      standing.every((known) => known.textContent !== note.textContent);
    const remarks = notes(session.report, "run", "pauses").filter(isNew);
    scope.textContent = scope.title = [scopeOf(session), ...remarks.map((note) => note.textContent)].join(
      " ",
    );
    scope.classList.toggle("is-whole", !session.scope.range && session.scope.hidden.length === 0);
  });
  scope.hidden = session.whole.lanes.length === 0 && !session.whole.report.time;
  return element;
}

/**
 * @param {Session} session
 * @param {"figures" | "request_figures"} which
 */
export function createFigureRow(session, which) {
  const row = el("dl");
  session.on("figures", () => {
    fill(
      row,
      session.current[which].map((figure) => tile(session, figure)),
    );
    row.hidden = row.childElementCount === 0;
  });
  return row;
}

/**
 * A figure that the whole run has keeps its place when the selection lacks it, so the row is steady.
 * @param {Session} session
 * @param {KeyFigure} figure
 */
function tile({ whole }, { path, label, hint, value, text, covers_whole_run }) {
  const all = [...whole.figures, ...whole.request_figures];
  if (value === null && !all.some((figure) => figure.path === path && figure.value !== null))
    return undefined;
  const shown =
    value === null
      ? el("dd", { class: "muted" }, "–")
      : el("dd", { "data-stat": path, "data-value": value }, text);
  return el(
    "div",
    { title: hint ?? undefined },
    el("dt", {}, label, covers_whole_run && el("abbr", { title: "Of the whole run" }, "*")),
    shown,
  );
}

/** @param {Session} session */
function scopeOf({ scope: { range, hidden }, clock, current }) {
  const time = range
    ? `from ${clock.moment(range[0])} to ${clock.moment(range[1])} (${duration(range[1] - range[0])})`
    : "of the whole run";
  const isMarked = current.figures.some(({ value, covers_whole_run }) => covers_whole_run && value !== null);
  return `Figures ${time}${hidden.length > 0 ? `, without ${hidden.join(", ")}` : ""}.${isMarked ? " * Of the whole run." : ""}`;
}
