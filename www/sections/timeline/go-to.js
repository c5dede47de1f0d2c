// Time as people know it: going to a moment, and typing a range.

/** @import { Session } from "../../app/session.js" */
/** @import { Span } from "../../engine/calls.js" */
/** @import { Asked, Occurrences, Visit } from "../../engine/types.js" */
import { button, el, fill } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";
import { createClockChoice } from "./clock-choice.js";
import { field } from "./field.js";

const NO_QUESTION = { "go.to": undefined, "go.zone": undefined, "go.at": undefined };
/** @type {Record<string, string>} */
const NOUNS = { pauses: "pause", stalls: "stall", safepoints: "safepoint" };

/** @param {Session} session */
export function createGoTo(session) {
  // The answer follows from the view. A remark is about what was just typed, and ends with the next.
  const [answer, remark] = [el("div"), el("div")];
  const go = field("Go to", remark, (text) => text && goTo(session, { text, zone: session.view.zone }), {
    actsWhenLeft: false,
  });
  const edges = [false, true].map((isEnd) =>
    field(isEnd ? "To" : "From", remark, (text) => setEdge(session, remark, isEnd, text)),
  );
  go.label.classList.add("go-to");

  let answered = "";
  const showAnswer = latest(async () => {
    const asked = questionOf(session);
    // One from a URL may make no sense.
    const visit = asked && (await session.engine.call("go_to", asked).catch(() => undefined));
    const now = JSON.stringify([visit, visit && session.clock.describe(...visit.span)]);
    if (now === answered) return;
    answered = now;
    const hadFocus = answer.contains(document.activeElement);
    fill(answer, asked && visit && answerOf(session, asked, visit));
    if (hadFocus)
      (answer.querySelector(/** @type {"button"} */ ("[aria-pressed=true]")) ?? go.input).focus({
        preventScroll: true,
      });
  });

  let remarkedAt = "";
  session.on("figures", () => {
    const [{ clock, range }, [start, end]] = [session, session.whole.extent];
    go.input.placeholder = clock.isUptime
      ? `${Math.round((start + end) / 2000)}s`
      : clock.moment((start + end) / 2).slice(0, -4);
    if (document.activeElement !== go.input) go.show(session.choice("go.to") ?? "");
    for (const [index, edge] of edges.entries()) edge.show(clock.moment((range ?? [start, end])[index]));
    if (remarkedAt !== String(range)) fill(remark);
    remarkedAt = String(range);
    return showAnswer();
  });
  return [
    el(
      "div",
      { class: "time-controls" },
      go.label,
      edges.map(({ label }) => label),
      createClockChoice(session),
    ),
    el("div", { class: "answer time-answer", role: "status" }, remark, answer),
  ];
}

/**
 * With the zone that it was typed in, so that another zone rewords the answer and does not move it.
 * @param {Session} session
 * @returns {Asked | undefined}
 */
function questionOf(session) {
  const [text, zone, at] = Object.keys(NO_QUESTION).map((name) => session.choice(name));
  const number = (/** @type {string | undefined} */ value) =>
    Number.isFinite(Number(value)) ? Number(value) : undefined;
  return text ? { text, zone: number(zone), near_ms: number(at) } : undefined;
}

/**
 * @param {Session} session
 * @param {Asked} asked
 */
async function goTo(session, asked) {
  const { text, start_ms, range, event, occurrences } = await session.engine.call("go_to", asked);
  const question = {
    "go.to": text,
    "go.zone": asked.zone,
    "go.at": occurrences.count > 1 ? start_ms : undefined,
  };
  await session.selectRange(range, { event: event?.[0] }, question);
}

/**
 * @param {Session} session
 * @param {Asked} asked
 * @param {Visit} visit
 */
function answerOf(session, asked, { span, sentence, event, start_ms, occurrences }) {
  const title = `${session.clock.moment(span[0])} to ${session.clock.moment(span[1])}`;
  const start = event?.[1].start_ms;
  const zoom =
    event &&
    start !== undefined &&
    button(`Zoom to the ${NOUNS[event[0][0]]}`, () =>
      session.reveal([start, start + event[1].duration_ms], event[0]),
    );
  const close = button("×", () => session.change(session.withChoices(NO_QUESTION)), {
    class: "quiet icon",
    "aria-label": "Close the answer",
  });
  return [
    el("p", {}, el("strong", {}, title), " ", sentence),
    zoom,
    close,
    offer(session, asked.text, occurrences, start_ms, (near_ms) => goTo(session, { ...asked, near_ms })),
  ];
}

/**
 * @param {Session} session
 * @param {string} text
 * @param {Occurrences} occurrences
 * @param {number} chosen the start of one
 * @param {(start: number) => unknown} choose
 */
function offer({ clock }, text, { count: times, worst }, chosen, choose) {
  const choices = worst.map(([start, what]) =>
    button(`${clock.moment(start).replace(/(:00)?\.000$/, "")} · ${what}`, () => choose(start), {
      "aria-pressed": String(start === chosen),
    }),
  );
  const label = `${text} occurs ${count(times)} times. The worst first:`;
  return (
    times > 1 &&
    el("div", { class: "occurrences tools", role: "group", "aria-label": "Occurrences" }, label, choices)
  );
}

/**
 * A time of day falls on the day of the range. With no range yet, a start falls on its worst day.
 * @param {Session} session
 * @param {HTMLElement} remark
 * @param {boolean} isEnd
 * @param {string} text
 * @param {number} [chosen] one of its occurrences
 */
async function setEdge(session, remark, isEnd, text, chosen) {
  const [start, end] = session.whole.extent;
  const [from, to] = session.range ?? [start, end];
  const near_ms = chosen ?? (isEnd || session.range ? from : undefined);
  const asked = { text, zone: session.view.zone, near_ms };
  const [typed, occurrences] = text
    ? await session.engine.call("range_edge", [asked, isEnd && chosen === undefined])
    : [isEnd ? end : start];
  // An edge that crosses the other one sends that to the end of the run.
  /** @type {Span} */
  const range = isEnd ? [typed > from ? from : start, typed] : [typed, typed < to ? to : end];
  if (range[0] >= range[1])
    throw new Error(`The trace runs from ${session.clock.moment(start)} to ${session.clock.moment(end)}.`);
  const wasOpen = !session.range || chosen !== undefined;
  await session.selectRange(range);
  if (occurrences && wasOpen)
    fill(
      remark,
      offer(session, text, occurrences, typed, (at) => setEdge(session, remark, isEnd, text, at)),
    );
}
