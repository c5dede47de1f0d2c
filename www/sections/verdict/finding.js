// One fired finding, with its consequences folded under it.

/** @import { Session } from "../../app/session.js" */
/** @import { EventRef } from "../../engine/calls.js" */
/** @import { Finding } from "../../engine/types.js" */

import { button, el } from "../../ui/dom.js";

/** Where the evidence is for the findings that the timeline does not show. @type {Record<string, string>} */
const SECTIONS = {
  "live-set-growth": "leak",
  "native-growth": "native",
  "malloc-retention": "arenas",
  "arena-waste": "arenas",
  "fragmented-free-list": "free-lists",
  "write-after-free": "allocations",
  "temporary-blocks": "allocations",
  oversubscribed: "footprint",
  "untracked-native": "footprint",
};

/**
 * @param {Session} session
 * @param {Finding[]} group a cause and its consequences
 * @returns {HTMLElement}
 */
export function findingItem(session, [finding, ...consequences]) {
  const { name, severity, title, message, next_step } = finding;
  const folded =
    consequences.length > 0 &&
    el(
      "details",
      { class: "consequences", "data-cause": name },
      el("summary", {}, "Probably led to", consequences.map(mention)),
      el(
        "ul",
        { class: "findings" },
        consequences.map((effect) => findingItem(session, [effect])),
      ),
    );
  return el(
    "li",
    { "data-finding": name, "data-status": "fired" },
    el("span", { class: "badge", "data-severity": severity }, severity),
    el(
      "div",
      {},
      el("p", {}, el("strong", {}, `${title}. `), message),
      next_step && el("p", { class: "next-step" }, "Next: ", withFlags(next_step)),
      folded,
    ),
    showButton(session, finding),
  );
}

/** Keeps each flag on one line, where a browser would break it after the dash. @param {string} text */
export function withFlags(text) {
  const parts = text.split(/(?<=^|[ ('])(--?[A-Za-z][\w:+*=-]*)/);
  return parts.map((part, index) => (index % 2 === 1 ? el("span", { class: "flag" }, part) : part));
}

/** @param {Finding} finding */
function mention({ severity, title }) {
  return el("span", { class: "mention", "data-severity": severity, title: severity }, title);
}

/**
 * @param {Session} session
 * @param {Finding} finding
 */
export function showButton(session, finding) {
  const action = showing(session, finding);
  return action && button("Show", action, { "aria-label": `Show ${finding.title}` });
}

/**
 * @param {Session} session
 * @param {Finding} finding
 */
function showing(session, { name, start_ms, end_ms, event }) {
  // Sections are on the page by the time that figures arrive.
  // A heap profile has all its evidence among the allocations.
  const section =
    Object.hasOwn(SECTIONS, name) &&
    (document.getElementById(SECTIONS[name]) ?? document.getElementById("allocations"));
  if (section) return () => session.goToSection(section.id);
  if (!document.getElementById("timeline")) return undefined;
  // Heap samples have no details to open.
  const opens = event && event.track !== "heap";
  /** @type {EventRef | undefined} */
  const ref = opens ? [event.track, event.index] : undefined;
  if (start_ms !== undefined && end_ms !== undefined) return () => session.reveal([start_ms, end_ms], ref);
  return ref && (() => session.inspect(ref));
}
