// The incident's write-up: its title, the notes on the timeline, and the text for a ticket.

/** @import { Section } from "../../app/section.js" */
/** @import { Session } from "../../app/session.js" */
/** @import { Annotation } from "../../engine/types.js" */
import { ticketOf } from "../../share/outputs.js";
import { card, cardHeading } from "../../ui/card.js";
import { button, copyButton, el, fill } from "../../ui/dom.js";
import { editNote } from "./note-dialog.js";

/** As in src/share/write_up.rs. */
const TITLE_CHARACTERS = 120;

/** @param {Session} session */
export function createWriteUp(session) {
  const title = el("input", {
    type: "text",
    "aria-label": "Title",
    placeholder: "Title of this report",
    maxlength: TITLE_CHARACTERS,
  });
  // With each key, so that a reload in the middle of a word loses nothing.
  title.oninput = () => session.change({ title: title.value.trim() || undefined }, "replace");
  session.on("figures", () => {
    if (title.value.trim() !== (session.view.title ?? "")) title.value = session.view.title ?? "";
  });
  const copy = copyButton(() => ticketOf(session), "Copy for a ticket");
  copy.title = "The verdict, the figures, your notes, the advice and a link, as Markdown";
  const add = button("Add note", () => editNote(session), {
    title: "Pin a note to the open pause, or to the range",
  });
  return el("div", { class: "write-up tools", role: "group", "aria-label": "Write-up" }, title, add, copy);
}

/** Those of the open run, in order of time. @param {Session} session */
export function notesOf({ view, runIndex }) {
  return (view.notes ?? []).filter(({ run }) => run === runIndex).sort((a, b) => a.from_ms - b.from_ms);
}

/** @type {Section} */
export const notesSection = {
  id: "notes",
  applies: () => true,
  create(session) {
    const list = el("ol", { class: "pinned-notes", "aria-label": "Notes" });
    const element = card(cardHeading({ title: "Notes" }), list);
    /** @type {unknown[]} */
    let shown = [];
    session.on("figures", () => {
      // Left alone otherwise, since a button in it may have the focus.
      if (shown[0] === session.view.notes && shown[1] === session.clock) return;
      shown = [session.view.notes, session.clock];
      fill(
        list,
        notesOf(session).map((note) => noteItem(session, note)),
      );
      element.hidden = list.childElementCount === 0;
    });
    return element;
  },
};

/**
 * @param {Session} session
 * @param {Annotation} note
 */
function noteItem(session, note) {
  const { from_ms, to_ms, text } = note;
  const times = [...new Set([from_ms, to_ms])].map((ms) => session.clock.moment(ms)).join(" to ");
  const show = () => session.reveal(to_ms > from_ms ? [from_ms, to_ms] : [from_ms - 500, from_ms + 500]);
  const remove = () => session.change({ notes: session.view.notes?.filter((other) => other !== note) });
  const tool = (/** @type {string} */ label, /** @type {() => unknown} */ action) =>
    button(label, action, { class: "quiet", "aria-label": `${label} the note: ${text.slice(0, 40)}` });
  const isTimed = Boolean(session.whole.report.time);
  const tools = [
    isTimed && tool("Show", show),
    tool("Edit", () => editNote(session, note)),
    tool("Remove", remove),
  ];
  return el(
    "li",
    {},
    isTimed && el("span", { class: "muted" }, times),
    el("p", {}, text),
    el("div", { class: "tools" }, tools),
  );
}
