// The sections of a report in their order. A run shows those that it has the data for.

/** @import { Session } from "../app/session.js" */

/** @import { Section } from "../app/section.js" */

import { shareSections } from "../share/index.js";
import { el, fill } from "../ui/dom.js";
import { allocationsSections } from "./allocations/index.js";
import { arenasSections } from "./arenas/index.js";
import { compareSections } from "./compare/index.js";
import { cyclesSection } from "./cycles.js";
import { distributionSection } from "./distribution.js";
import { createFigures } from "./figures.js";
import { fleetSection } from "./fleet.js";
import { footprintSections } from "./footprint.js";
import { freeListsSections } from "./free-lists/index.js";
import { createWarnings, inputSection } from "./input.js";
import { nativeSections } from "./native/index.js";
import { pausesSection } from "./pauses.js";
import { phasesSection } from "./phases.js";
import { requestsSection } from "./requests/index.js";
import { timelineSection } from "./timeline/index.js";
import { leakSections, verdictSections } from "./verdict/index.js";
import { createWriteUp, notesSection } from "./write-up/index.js";

const ABOVE_FIGURES = [...shareSections, fleetSection, ...verdictSections, ...compareSections];
const BELOW_FIGURES = [
  timelineSection,
  notesSection,
  requestsSection,
  distributionSection,
  pausesSection,
  ...leakSections,
  phasesSection,
  cyclesSection,
  ...footprintSections,
  ...arenasSections,
  ...freeListsSections,
  ...nativeSections,
  ...allocationsSections,
  inputSection,
];

/**
 * @param {Session} session
 * @param {HTMLElement} container
 */
export function showSections(session, container) {
  const [above, below] = [ABOVE_FIGURES, BELOW_FIGURES].map((sections) =>
    sections.filter((section) => section.applies(session.whole, session)),
  );
  const all = [...above, ...below];
  const create = (/** @type {Section} */ section) =>
    el("div", { id: section.id, class: "section" }, uncutNote(session, section), section.create(session));

  fill(
    container,
    el(
      "div",
      { class: "top-row" },
      contents(
        session,
        all.filter(({ title }) => title),
      ),
      createWriteUp(session),
    ),
    createWarnings(session),
    above.map(create),
    createFigures(session),
    below.map(create),
  );
}

/**
 * @param {Session} session
 * @param {Section[]} sections
 */
function contents(session, sections) {
  if (sections.length <= 3) return undefined;
  const links = sections.map(({ id, title }) => {
    const link = el("button", { type: "button", class: "quiet" }, title);
    link.onclick = () => session.goToSection(id);
    return link;
  });
  return el("nav", { class: "contents", "aria-label": "Sections" }, links);
}

/**
 * @param {Session} session
 * @param {Section} section
 */
function uncutNote(session, { topic }) {
  if (!topic) return undefined;
  const note = el(
    "p",
    { class: "scope" },
    "The trace gives no times for these counters, so they cover the whole run and not the range.",
  );
  session.on("figures", () => {
    note.hidden = !session.current.uncut.includes(topic);
  });
  return note;
}
