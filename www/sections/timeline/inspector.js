// One pause in full: why it ran, what it freed, its phases against their medians, and its lines.

/** @import { Session } from "../../app/session.js" */
/** @import { EventRef } from "../../engine/calls.js" */
/** @import { EventDetail } from "../../engine/types.js" */

import { readingOf } from "../../app/view.js";
import { askNow } from "../../engine/assets.js";
import { Stopped } from "../../engine/engine.js";
import { cardHeading, facts } from "../../ui/card.js";
import { button, copyButton, el, fill } from "../../ui/dom.js";
import { count, duration } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";
import { createTable } from "../../widgets/table.js";
import { requestsDuring } from "../requests/index.js";

/** @param {Session} session */
export function createInspector(session) {
  const element = el("div", {
    class: "inspector",
    hidden: true,
    role: "region",
    "aria-label": "Selected pause",
  });
  let shown = "";
  const show = latest(async () => {
    const { event } = session.view;
    // Not the run's end, which moves while a log is followed.
    const [start] = session.whole.extent;
    const wanted = JSON.stringify([event, session.clock.describe(start, start + 1), readingOf(session.view)]);
    if (wanted === shown) return;
    shown = wanted;
    const detail = event && (await session.engine.call("event", event));
    const parts = event && detail && (await content(session, event, detail));
    element.hidden = !detail;
    const focused = element.contains(document.activeElement) && document.activeElement?.ariaLabel;
    fill(element, parts);
    if (focused)
      [...element.querySelectorAll("button")].find((control) => control.ariaLabel === focused)?.focus();
  });
  session.on("figures", show);
  return element;
}

/** A held key asks faster than the engine answers, and each step leads on from the last. */
let stepped = Promise.resolve();

/**
 * Opens a neighbour of the open pause or, with none open, the first or the last of the range.
 * @param {Session} session
 * @param {number} step
 */
export function stepToPause(session, step) {
  const go = async () => {
    const event = await session.engine.call("neighbour", [session.view.event ?? null, step > 0]);
    if (event) session.change({ event }, "replace");
  };
  stepped = stepped.then(go, go);
  return stepped;
}

/**
 * @param {Session} session
 * @param {EventRef} event
 * @param {EventDetail} detail
 */
async function content(session, event, detail) {
  const { start_ms: start, duration_ms: length } = detail;
  const tools = [
    start !== undefined && button("Zoom to it", () => session.reveal([start, start + length], event)),
    button("‹", () => stepToPause(session, -1), { class: "icon", "aria-label": "Previous" }),
    button("›", () => stepToPause(session, 1), { class: "icon", "aria-label": "Next" }),
    button("×", () => session.change({ event: undefined }), {
      class: "quiet icon",
      "aria-label": "Close the details",
    }),
  ];
  const what =
    event[0] === "pauses" && !/pause|slice/i.test(detail.kind) ? `${detail.kind} pause` : detail.kind;
  const title = [
    what,
    length > 0 && `of ${duration(length)}`,
    start !== undefined && `at ${session.clock.moment(start)}`,
  ];
  const about = facts([
    ["Cause", detail.cause],
    ["Remarks", detail.remarks?.join(", ")],
    ["Cycle", typeof detail.cycle === "number" && String(detail.cycle + 1)],
    ...detail.measures.map(
      ({ name, value, unit }) => /** @type {[string, string]} */ ([name, askNow("format", [unit, value])]),
    ),
  ]);
  const spaces = createTable(session, { name: "Sizes", spec: { event_sizes: event }, follows: false });
  const phases = createTable(session, {
    name: "Phases of the pause",
    spec: { event_phases: event },
    limit: 12,
    follows: false,
  });
  const saysMore = detail.phases.length > 1 || detail.phases.some((phase) => phase.duration_ms !== length);
  await Promise.all([spaces.show(), phases.show()]);
  return [
    cardHeading(
      { title: title.filter(Boolean).join(" "), explanation: againstMedian(session, detail), tools },
      "h3",
    ),
    el(
      "div",
      { class: "inspector-panels" },
      about.childElementCount > 0 && about,
      detail.spaces.length > 0 && spaces.element,
      saysMore && phases.element,
    ),
    await requestsDuring(session, event),
    sourceLines(session, event),
  ];
}

/**
 * @param {Session} session
 * @param {EventDetail} detail
 */
function againstMedian(session, { duration_ms, median_ms, median_of }) {
  if (!median_ms || median_of < 2 || !session.hasEveryRow) return undefined;
  const times = duration_ms / median_ms;
  const factor = times >= 10 ? count(times) : times.toFixed(times < 0.1 ? 2 : 1);
  return `${factor} times the median of its kind, which is ${duration(median_ms)} over ${count(median_of)} of them.`;
}

/**
 * Fills in when the file has been read, which for a large compressed one takes a while.
 * @param {Session} session
 * @param {EventRef} event
 */
function sourceLines(session, event) {
  const element = el("div", { class: "source" }, el("p", { class: "muted" }, "Reading its lines…"));
  const say = (/** @type {string} */ text) => fill(element, el("p", { class: "muted" }, text));
  session.engine.call("excerpt", event).then(
    (parts) => {
      if (parts.length === 0) return say("The trace's own text is not a part of this report.");
      const copy = copyButton(() => parts.flatMap(({ lines }) => lines.map(([, text]) => text)).join("\n"));
      copy.classList.add("quiet");
      const places = parts.map(({ file, lines }) => `${file}:${lines[0][0]}`).join(", continued in ");
      const lines = parts.flatMap((part) =>
        part.lines.map(([number, text]) => el("span", { "data-line": number }, `${text}\n`)),
      );
      fill(
        element,
        el("div", { class: "tools" }, el("code", { class: "ellipsis", title: places }, places), copy),
        el("pre", { tabindex: 0, role: "group", "aria-label": "Lines of the trace" }, lines),
      );
    },
    (error) => error instanceof Stopped || say(error.message),
  );
  return element;
}
