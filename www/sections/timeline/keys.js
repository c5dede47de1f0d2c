// The timeline's keys, and the help that lists them.

/** @import { Session } from "../../app/session.js" */
/** @import { Viewport } from "./viewport.js" */

import { facts } from "../../ui/card.js";
import { openDialog } from "../../ui/dialog.js";
import { stepToPause } from "./inspector.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;

/** @type {[string, string][]} */
const HELP = [
  ["Drag", "Select a range"],
  ["Wheel after a click, pinch, W, S, ↑, ↓", "Zoom in and out"],
  ["Shift-drag, one finger, A, D, ←, →", "Pan"],
  ["Double-click, 0", "Show the whole run"],
  ["Click", "Open a pause"],
  ["L", "Open the longest pause in the range"],
  ["[ and ]", "Open the previous or the next pause"],
  ["Escape", "Close the pause"],
  ["G", "Go to a time"],
  ["?", "This help"],
];

export function openHelp() {
  openDialog("Timeline controls", facts(HELP)).classList.add("help");
}

/** @type {AbortController | undefined} */
let listening;

/**
 * Letters work anywhere on the page. Arrows need the timeline's focus, since they also scroll.
 * @param {Session} session
 * @param {HTMLElement} plot
 * @param {Viewport} viewport
 */
export function attachKeys(session, plot, viewport) {
  const longest = () => session.report.longest_pauses?.[0];
  /** @type {Record<string, () => unknown>} */
  const actions = {
    w: () => viewport.zoom(1 / ZOOM_STEP),
    s: () => viewport.zoom(ZOOM_STEP),
    a: () => viewport.pan(-PAN_STEP),
    d: () => viewport.pan(PAN_STEP),
    0: () => viewport.reset(),
    l: () => longest() && session.inspect(["pauses", longest()?.index ?? 0]),
    "[": () => stepToPause(session, -1),
    "]": () => stepToPause(session, 1),
    escape: () => session.view.event && session.change({ event: undefined }),
    g: () => /** @type {HTMLElement | null} */ (document.querySelector(".go-to input"))?.focus(),
    "?": openHelp,
  };
  /** @type {Record<string, string>} */
  const whenFocused = {
    arrowup: "w",
    arrowdown: "s",
    arrowleft: "a",
    arrowright: "d",
    "+": "w",
    "=": "w",
    "-": "s",
    home: "0",
    enter: "l",
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select");
    const isCovered = document.querySelector("dialog[open], :popover-open");
    // Many keyboards type brackets with Option or AltGr.
    const isShortcut =
      event.metaKey || ((event.ctrlKey || event.altKey) && !(event.altKey && "[]".includes(event.key)));
    if (!plot.isConnected || isTyping || isCovered || isShortcut) return;
    const key = event.key.toLowerCase();
    const action = actions[(event.target === plot && whenFocused[key]) || key];
    if (!action) return;
    event.preventDefault();
    action();
  }
  listening?.abort();
  listening = new AbortController();
  addEventListener("keydown", onKey, { signal: listening.signal });
}
