// The row of key figures.

/** @import { Session } from "../app/session.js" */
/** @import { KeyFigure } from "../engine/types.js" */

import { notes } from "../ui/card.js";
import { el, fill } from "../ui/dom.js";
import { duration } from "../ui/format.js";

/** @param {Session} session */
export function createFigures(session) {
  const element = el("section", { class: "figures", "aria-label": "Key figures" });
  session.on("figures", () => {
    const tiles = session.current.figures.map((figure) => tile(session, figure)).filter(Boolean);
    fill(
      element,
      tiles.length > 0 && el("dl", { class: "card" }, tiles),
      scope(session),
      notes(session.report, "run", "pauses"),
    );
    element.hidden = element.childElementCount === 0;
  });
  return element;
}

/**
 * A figure that the whole run has keeps its place when the selection lacks it, so the row is steady.
 * @param {Session} session
 * @param {KeyFigure} figure
 */
function tile({ whole }, { path, label, hint, value, text }) {
  if (value === null && !whole.figures.some((figure) => figure.path === path && figure.value !== null))
    return undefined;
  const shown =
    value === null
      ? el("dd", { class: "muted" }, "–")
      : el("dd", { "data-stat": path, "data-value": value }, text);
  return el("div", { title: hint ?? undefined }, el("dt", {}, label), shown);
}

/** Says when the figures are not those of the whole run. @param {Session} session */
function scope({ range, view, clock, report, hasEveryRow }) {
  if (!hasEveryRow) return undefined;
  const hidden = [...(view.hideKind ?? []), ...(view.hideCause ?? [])];
  const parts = [
    range &&
      report.time &&
      `from ${clock.moment(range[0])} to ${clock.moment(range[1])} (${duration(range[1] - range[0])})`,
    hidden.length > 0 && `without ${hidden.join(", ")}`,
  ].filter(Boolean);
  return parts.length > 0 && el("p", { class: "scope" }, `Figures ${parts.join(", ")}`);
}
