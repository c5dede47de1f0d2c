// Time as people know it: going to a moment, typing a range, and choosing the clock and its zone.

/** @import { Session } from "../../app/session.js" */
/** @import { Span } from "../../engine/calls.js" */
/** @import { EventReport, TrackId } from "../../engine/types.js" */

import { zoneName } from "../../app/clock.js";
import { Stopped } from "../../engine/engine.js";
import { button, el, fill } from "../../ui/dom.js";
import { menu } from "../../ui/menu.js";
import { segmented } from "../../ui/segmented.js";

/** An instant is looked at with this much on either side. */
const AROUND_INSTANT_MS = 500;
/** Every offset that some place keeps, in minutes. */
const ZONES = [
  ...Array.from({ length: 27 }, (_, hour) => (hour - 12) * 60),
  -570,
  -210,
  -150,
  210,
  270,
  330,
  345,
  390,
  525,
  570,
  630,
  765,
];

/** @param {Session} session */
export function createGoTo(session) {
  const answer = el("div", { class: "answer", role: "status" });
  const resolve = (/** @type {string} */ text) =>
    session.engine.call("resolve_time", [text, session.clock.zone ?? null]);
  /** The range that the answer is about. */
  let answered = "";

  /** @param {string} text */
  async function goTo(text) {
    const [from, to] = await resolve(text);
    /** @type {Span} */
    const span = to - from > 1 ? [from, to] : [from - AROUND_INSTANT_MS, from + AROUND_INSTANT_MS];
    const [start, end] = session.whole.extent;
    const moment = await session.engine.call("moment", span);
    if (span[1] <= start || span[0] > end) {
      throw new Error(
        `The trace runs from ${session.clock.moment(start)} to ${session.clock.moment(end)}, so it does not cover ${text}.`,
      );
    }
    const { worst, sentence } = moment;
    await session.selectRange(
      [Math.max(start, Math.min(span[0], worst?.start_ms ?? Infinity)), Math.min(end, span[1])],
      { event: worst && ["pauses", worst.index] },
    );
    answered = String(session.range);

    const title = `${session.clock.moment(span[0])} to ${session.clock.moment(span[1])}`;
    fill(
      answer,
      el("p", {}, el("strong", {}, title), " ", sentence),
      zoomButton(session, "pauses", worst),
      zoomButton(session, "safepoints", moment.worst_safepoint),
    );
  }

  /** @param {"from" | "to"} edge */
  const setEdge = (edge) => async (/** @type {string} */ text) => {
    const [from, to] = session.range ?? session.whole.extent;
    const typed = text ? (await resolve(text))[0] : session.whole.extent[edge === "from" ? 0 : 1];
    // An edge that crosses the other one sends that to the end of the run.
    const [start, end] = session.whole.extent;
    /** @type {Span} */
    const range = edge === "from" ? [typed, typed < to ? to : end] : [typed > from ? from : start, typed];
    if (range[0] >= range[1])
      throw new Error(`The trace runs from ${session.clock.moment(start)} to ${session.clock.moment(end)}.`);
    await session.selectRange(range);
  };

  const goField = field("Go to", answer, (text) => text && goTo(text));
  const [from, to] = [field("From", answer, setEdge("from")), field("To", answer, setEdge("to"))];
  goField.label.classList.add("go-to");
  session.on("figures", () => {
    const [{ clock, range }, [start, end]] = [session, session.whole.extent];
    goField.input.placeholder =
      clock.localZero === undefined
        ? `${Math.round((start + end) / 2000)}s`
        : clock.moment((start + end) / 2).slice(0, -4);
    for (const [edge, { input }] of [from, to].entries()) {
      const text = clock.moment((range ?? [start, end])[edge]);
      // What is being typed stays.
      if (!input.dataset.edited && input.value !== text) input.value = text;
    }
    if (String(range) !== answered) fill(answer);
  });
  return [
    el("div", { class: "time-controls" }, goField.label, from.label, to.label, createClockChoice(session)),
    answer,
  ];
}

/**
 * A text field that acts on Enter, or on Tab once it is edited, and says in `answer` what was wrong with its text.
 * @param {string} name
 * @param {HTMLElement} answer
 * @param {(text: string) => unknown} action
 */
function field(name, answer, action) {
  const input = el("input", { type: "text", spellcheck: "false", autocomplete: "off", enterkeyhint: "go" });
  input.oninput = () => {
    input.dataset.edited = "true";
  };
  input.onblur = () => delete input.dataset.edited;
  input.onkeydown = async ({ key }) => {
    if (key !== "Enter" && !(key === "Tab" && input.dataset.edited)) return;
    delete input.dataset.edited;
    try {
      await action(input.value.trim());
    } catch (error) {
      if (error instanceof Error && !(error instanceof Stopped))
        fill(answer, el("p", { class: "mistake" }, error.message));
    }
  };
  return { input, label: el("label", { class: "field" }, name, input) };
}

/**
 * @param {Session} session
 * @param {TrackId} track
 * @param {EventReport | null | undefined} event
 */
function zoomButton(session, track, event) {
  const start = event?.start_ms;
  if (!event || start === undefined) return undefined;
  const label = track === "pauses" ? "Zoom to the pause" : "Zoom to the safepoint";
  return button(label, () => session.reveal([start, start + event.duration_ms], [track, event.index]));
}

/** @param {Session} session */
function createClockChoice(session) {
  const { time } = session.whole.report;
  const start = (!session.clock.hasWall || session.view.start) && session.hasEveryRow && startMenu(session);
  if (!time || !session.clock.hasWall) return el("div", { class: "tools" }, start);

  const kind = segmented(
    "Clock",
    [
      ["uptime", "Uptime"],
      ["wall", "Wall clock"],
    ],
    "wall",
    (clock) => session.change({ clock }, "replace"),
  );
  const own = -new Date((time.wall_zero_ms ?? 0) + time.start_ms).getTimezoneOffset();
  const offsets = [...new Set([...ZONES, own, time.utc_offset_minutes ?? 0, session.view.zone ?? 0])].sort(
    (a, b) => a - b,
  );
  const remark = (/** @type {number} */ offset) =>
    offset === time.utc_offset_minutes ? " (trace)" : offset === own ? " (yours)" : "";
  const zone = el(
    "select",
    { "aria-label": "Time zone" },
    offsets.map((offset) => el("option", { value: offset }, zoneName(offset) + remark(offset))),
  );
  zone.onchange = () => session.change({ zone: Number(zone.value) }, "replace");
  const unzoned = el("span", { class: "muted" }, "the trace's local time");
  session.on("figures", () => {
    const { clock } = session;
    kind.set(clock.localZero === undefined ? "uptime" : "wall");
    zone.value = String(clock.zone);
    zone.hidden = clock.localZero === undefined || clock.zone === undefined;
    unzoned.hidden = clock.localZero === undefined || clock.zone !== undefined;
  });
  return el("div", { class: "tools" }, start, kind.element, zone, unzoned);
}

/** @param {Session} session */
function startMenu(session) {
  const content = () => {
    const problem = el("div", { role: "status" });
    const { input, label } = field("Started at", problem, async (text) => {
      if (text) await session.engine.call("check_start", text);
      await session.change({ start: text || undefined, clock: undefined });
    });
    Object.assign(input, {
      value: session.view.start ?? "",
      placeholder: "2026-03-04 14:00:00",
      autofocus: true,
    });
    const help = el(
      "p",
      { class: "explanation" },
      "The trace has only uptime. Give the time at uptime zero, and press Enter.",
    );
    return el("div", { class: "menu-form" }, help, label, problem);
  };
  return menu("Start time", content, { class: "opens-menu quiet" });
}
