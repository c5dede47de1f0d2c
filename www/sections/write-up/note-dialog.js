// Writing a note, and saying where it is pinned.

/** @import { Session } from "../../app/session.js" */
/** @import { Annotation } from "../../engine/types.js" */
import { openDialog } from "../../ui/dialog.js";
import { button, el, fill } from "../../ui/dom.js";

/** As in src/share/write_up.rs. */
const NOTE_CHARACTERS = 500;

/**
 * @param {Session} session
 * @param {Annotation} [earlier] absent for a new one
 */
export async function editNote(session, earlier) {
  const note = earlier ?? (await newNote(session));
  const text = el("input", {
    type: "text",
    value: note.text,
    required: true,
    maxlength: NOTE_CHARACTERS,
    autofocus: true,
  });
  const at = timeField(session, "At", note.from_ms, false);
  const until = timeField(session, "Until", note.to_ms > note.from_ms ? note.to_ms : undefined, true);
  const mistake = el("p", { class: "mistake", role: "status" });
  const form = el(
    "form",
    { class: "note-form" },
    el("label", { class: "field" }, "Note", text),
    session.whole.report.time && el("div", { class: "tools" }, at.element, until.element),
    el("p", { class: "muted" }, "Notes travel with links and saved reports, just as you type them."),
    mistake,
    el(
      "div",
      { class: "dialog-buttons" },
      button("Cancel", () => dialog.close()),
      el("button", { class: "primary" }, "Save"),
    ),
  );
  const dialog = openDialog(earlier ? "Edit what you pinned" : "Pin to the timeline", form);

  async function save() {
    const from_ms = (await at.read(note.from_ms)) ?? note.from_ms;
    const to_ms = (await until.read(from_ms)) ?? from_ms;
    const [start, end] = session.whole.extent;
    if (to_ms < from_ms) throw new Error("It would end before it starts.");
    if (to_ms < Math.floor(start) || from_ms > end)
      throw new Error(`The trace covers ${session.clock.describe(start, end)}.`);
    const others = session.view.notes?.filter((other) => other !== earlier) ?? [];
    const written = text.value.trim() ? [{ ...note, from_ms, to_ms, text: text.value.trim() }] : [];
    dialog.close();
    await session.change({ notes: [...others, ...written] });
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    save().catch((error) => fill(mistake, error.message));
  };
}

/**
 * At the open pause, or else the range, or else the longest pause.
 * @param {Session} session
 * @returns {Promise<Annotation>}
 */
async function newNote({ engine, view, range, report, whole, runIndex }) {
  const open = view.event && (await engine.call("event", view.event));
  const moment =
    open?.start_ms ?? (range ? undefined : (report.longest_pauses?.[0]?.start_ms ?? whole.extent[0]));
  const [from_ms, to_ms] = moment === undefined ? (range ?? whole.extent) : [moment, moment];
  return { run: runIndex, from_ms, to_ms, text: "" };
}

/**
 * @param {Session} session
 * @param {string} label
 * @param {number | undefined} ms
 * @param {boolean} isEnd
 */
function timeField(session, label, ms, isEnd) {
  const value = ms === undefined ? "" : session.clock.moment(ms);
  const input = el("input", {
    type: "text",
    value,
    placeholder: isEnd && "for a range",
    spellcheck: "false",
  });
  /** @param {number} near_ms settles which day is meant */
  async function read(near_ms) {
    const text = input.value.trim();
    if (text === value || !text) return text ? ms : undefined;
    return (await session.engine.call("range_edge", [{ text, zone: session.view.zone, near_ms }, isEnd]))[0];
  }
  return { element: el("label", { class: "field" }, label, input), read };
}
