// Arenas: which hold the most, how that went over time, and the allocators under them.

/** @import { Session } from "../../app/session.js" */
/** @import { Figure } from "../../app/section.js" */
/** @import { Section } from "../../app/section.js" */

import { el } from "../../ui/dom.js";
import { createPageAllocators, createRecycler } from "./allocators.js";
import { createRanking, wordsOf } from "./ranking.js";
import { createThreads } from "./threads.js";
import { createUsage } from "./usage.js";

/** @type {Section[]} */
export const arenasSections = [
  {
    id: "arenas",
    title: "Arenas",
    applies: ({ report }) => report.arenas || report.page_allocators || report.recycler,
    create,
    figures,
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
    page_allocators && createPageAllocators(session, page_allocators),
    recycler && createRecycler(session, recycler),
  );
}

/**
 * An allocator's own totals stand in for these. Beside pauses, only those that say most are shown.
 * @param {Session} session
 * @returns {Figure[]}
 */
function figures({ whole: { report } }) {
  if (report.allocator) return [];
  const { many, title } = wordsOf(report);
  /** @type {Figure[]} */
  const held = [
    { path: "arena_totals.live_bytes", label: `In live ${many}`, unit: "bytes" },
    { path: "arena_totals.peak_bytes", label: `Peak in ${many}`, unit: "bytes" },
  ];
  if (report.pauses) return held;
  return [
    { path: "arena_totals.count", label: title, unit: "count", hint: "Every one that began" },
    { path: "arena_totals.allocated_bytes", label: "Allocated in all", unit: "bytes" },
    { path: "arena_totals.live_count", label: `Live ${many}`, unit: "count" },
    ...held,
    { path: "recycler.request_bytes", label: "Asked of the recycler", unit: "bytes" },
  ];
}
