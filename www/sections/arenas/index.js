// Arenas: which hold the most, how that went over time, and the allocators under them.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */

import { el } from "../../ui/dom.js";
import { tableCard } from "../../widgets/table.js";
import { createRanking } from "./ranking.js";
import { createThreads } from "./threads.js";
import { createUsage } from "./usage.js";

/** @type {Section[]} */
export const arenasSections = [
  {
    id: "arenas",
    title: "Arenas",
    applies: ({ report }) => report.arenas || report.page_allocators || report.recycler,
    create,
  },
];

/** @param {Session} session */
function create(session) {
  const { arenas, page_allocators, recycler } = session.whole.report;
  const threads = createThreads(session);
  return el(
    "div",
    { class: "stack" },
    (arenas?.all || arenas?.live) && createRanking(session, threads.show),
    arenas?.usage && createUsage(session, arenas.usage),
    threads.element,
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
