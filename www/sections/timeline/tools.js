// The timeline's controls: which pauses count, which lanes show, and zoom.

/** @import { Session } from "../../app/session.js" */
/** @import { Viewport } from "./viewport.js" */

import { toggled } from "../../app/view.js";
import { button, checkbox, el } from "../../ui/dom.js";
import { menu } from "../../ui/menu.js";
import { swatch } from "../../ui/theme.js";
import { openHelp } from "./keys.js";

const MOST_CHOICES = 100;

/**
 * @param {Session} session
 * @param {Viewport} viewport
 */
export function createTools(session, viewport) {
  const reset = button("Reset zoom", () => viewport.reset());
  session.on("figures", () => {
    reset.disabled = !session.range;
  });
  const quiet = { class: "opens-menu quiet" };
  return [
    reset,
    session.whole.kinds.length > 0 && session.hasEveryRow && menu("Filter", () => filters(session), quiet),
    session.whole.lanes.length > 1 && menu("Tracks", () => lanes(session), quiet),
    button("?", openHelp, { class: "quiet icon", "aria-label": "Timeline controls" }),
  ];
}

/** @param {Session} session */
function filters(session) {
  const { kinds, report } = session.whole;
  /** @type {(key: "hideKind" | "hideCause", name: string, mark?: Node) => HTMLElement} */
  const choice = (key, name, mark) =>
    checkbox([mark, name], !session.view[key]?.includes(name), () =>
      session.change({ [key]: toggled(session.view[key], name) }),
    );
  const causes = (report.pauses_by_cause ?? [])
    .slice(0, MOST_CHOICES)
    .map(({ name }) => choice("hideCause", name));
  return [
    el("p", { class: "menu-heading" }, "Kinds"),
    kinds.slice(0, MOST_CHOICES).map((kind) => choice("hideKind", kind.name, swatch(kind.swatch))),
    causes.length > 0 && el("p", { class: "menu-heading" }, "Causes"),
    causes,
  ];
}

/** @param {Session} session */
function lanes(session) {
  return session.whole.lanes.map(({ lane, title, by_default }) => {
    const isShown = by_default !== Boolean(session.view.lane?.includes(lane));
    return checkbox(title, isShown, () =>
      session.change({ lane: toggled(session.view.lane, lane) }, "replace"),
    );
  });
}
