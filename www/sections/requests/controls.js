// What the user says of the requests: what is slow, how to read their files, and how far their clock is off.

/** @import { Session } from "../../app/session.js" */

import { askNow } from "../../engine/assets.js";
import { button, el, fill } from "../../ui/dom.js";
import { duration } from "../../ui/format.js";
import { field } from "../timeline/field.js";

const STAMPS = { start: "the start", end: "the end" };
const UNITS = { s: "seconds", ms: "milliseconds", us: "microseconds", ns: "nanoseconds" };

/** The doubts that a shift of the requests' times may settle. */
const OF_CLOCKS = ["no-overlap", "part-overlap", "clock-offset", "ends-in-pauses"];

/** @param {Session} session */
const isOpen = (session) => session.whole.report.requests?.doubt === "open-reading";

/**
 * Beside the answer: only what it takes to settle a doubt.
 * @param {Session} session
 */
export function createQuestions(session) {
  const { element: reading, show } = readingChoices(session, true);
  const suggested = () => session.report.requests?.suggested_shift_ms;
  const apply = button("", () => session.change({ requestsShift: suggested() || undefined }), {
    class: "primary",
  });
  const other = button("Type a shift", () => {
    session.goToSection("requests");
    /** @type {HTMLElement | null} */ (document.querySelector("#requests .shift"))?.focus();
  });
  const element = el("div", { class: "request-controls" }, reading, apply, other);
  session.on("figures", () => {
    const shift = suggested();
    show(isOpen(session));
    apply.hidden = shift === undefined;
    fill(
      apply,
      shift
        ? `Move the requests ${duration(Math.abs(shift))} ${shift < 0 ? "earlier" : "later"}`
        : "Take the shift back",
    );
    other.hidden = !OF_CLOCKS.includes(session.report.requests?.doubt ?? "");
    element.hidden = !session.hasEveryRow || (reading.hidden && apply.hidden && other.hidden);
  });
  return element;
}

/** @param {Session} session */
export function createSettings(session) {
  const mistake = el("div", { role: "status" });
  const slow = field("Slow from", mistake, (text) =>
    session.change({ slow: text ? askNow("parse_slow", text) : undefined }),
  );
  const shift = field("Shift their times by", mistake, (text) =>
    session.change({ requestsShift: (text && askNow("parse_shift", text)) || undefined }),
  );
  slow.input.placeholder = "p99";
  Object.assign(shift.input, { placeholder: "-2h or 1.5s", className: "shift" });
  const reading = readingChoices(session, false);
  session.on("figures", () => {
    const { view } = session;
    slow.show(view.slow === undefined ? "" : `${view.slow} ms`);
    shift.show(view.requestsShift === undefined ? "" : typedShift(view.requestsShift));
    reading.show(!isOpen(session));
  });
  return el("div", { class: "request-controls" }, slow.label, shift.label, reading.element, mistake);
}

/** Exact, unlike a length that is only read. @param {number} ms */
function typedShift(ms) {
  return ms % 3_600_000 === 0 ? `${ms / 3_600_000}h` : `${ms / 1000}s`;
}

/**
 * @param {Session} session
 * @param {boolean} onlyOpen leaves out what the files say themselves
 */
function readingChoices(session, onlyOpen) {
  /** @type {["stamp" | "unit", "requestsStamp" | "requestsUnit", string, Record<string, string>][]} */
  const questions = [
    ["stamp", "requestsStamp", "A time marks", STAMPS],
    ["unit", "requestsUnit", "Durations are in", UNITS],
  ];
  const choices = questions.map(([question, key, label, answers]) => {
    const unset = el("option", { value: "" });
    const options = Object.entries(answers).map(([value, text]) => el("option", { value }, text));
    const select = el("select", { "aria-label": label }, unset, options);
    select.onchange = () => session.change({ [key]: select.value || undefined });
    const element = el("label", { class: "field" }, label, select);
    const show = () => {
      const isLeftOpen = session.whole.open_reading?.[question];
      fill(unset, isLeftOpen ? "Choose…" : "as the file says");
      select.value = session.view[key] ?? "";
      element.hidden = onlyOpen && !isLeftOpen;
    };
    return { element, show };
  });
  const element = el("div", { class: "request-controls" }, ...choices.map((choice) => choice.element));
  /** @param {boolean} isShown */
  function show(isShown) {
    element.hidden = !isShown || !session.whole.open_reading;
    for (const choice of choices) choice.show();
  }
  return { element, show };
}
