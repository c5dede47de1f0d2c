// Arenas: which waste and which hold the most, how that went over time, and the allocators under them.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */

import { el } from "../../ui/dom.js";
import { tableCard } from "../../widgets/table.js";
import { createRanking, createSwitches } from "./ranking.js";
import { createThreads } from "./threads.js";
import { createUsage } from "./usage.js";
import { createWaste } from "./waste.js";

/** @type {Section[]} */
export const arenasSections = [
  {
    id: "arenas",
    title: "Arenas",
    topic: "arenas",
    applies: ({ report, has_threads }) =>
      report.arenas || report.page_allocators || report.recycler || has_threads,
    create,
  },
];

/** @param {Session} session */
function create(session) {
  const { arenas, page_allocators, recycler } = session.whole.report;
  const switches = createSwitches(session);
  return el(
    "div",
    { class: "stack" },
    createWaste(session, switches),
    (arenas?.all || arenas?.live) && createRanking(session, switches),
    arenas?.usage && createUsage(session, arenas.usage),
    session.whole.has_threads && createThreads(session, switches),
    page_allocators &&
      tableCard(session, {
        name: "Page allocators",
        spec: { report: "page-allocators" },
        explanation:
          "They take segments from the system and hand out their pages. Figures cover the whole run.",
      }),
    recycler &&
      tableCard(session, {
        name: "Recycler",
        spec: { report: "recycler" },
        explanation: "What was asked of the garbage-collected heap in the whole run.",
      }),
  );
}
