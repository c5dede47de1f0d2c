// What lies under and beside the arenas: the page allocators and the recycler.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Counters, PageAllocator } from "../../engine/arenas.js" */

import { card, cardHeading } from "../../ui/card.js";
import { createTable } from "../../widgets/table.js";
import { counterColumns } from "./ranking.js";

/** @type {[keyof PageAllocator, string, string?][]} */
const PAGE_FIGURES = [
  ["current_bytes", "Committed", "At the end of the run"],
  ["peak_bytes", "Peak"],
  ["allocated_segment_count", "Segments taken"],
  ["allocated_segment_bytes", "Taken", "The size of the segments taken from the system"],
  ["released_segment_count", "Segments released"],
  ["released_segment_bytes", "Released", "The size of the segments given back to the system"],
  ["requested_bytes", "Handed out", "Pages given to its users"],
  ["released_bytes", "Handed back", "Pages that its users returned"],
  ["decommitted_bytes", "Decommitted"],
  ["recommitted_bytes", "Recommitted"],
];

/**
 * @param {Session} session
 * @param {PageAllocator[]} allocators
 */
export function createPageAllocators(session, allocators) {
  /** @type {Column<PageAllocator>[]} */
  const figures = PAGE_FIGURES.map(([key, title, hint]) => ({
    title,
    hint,
    unit: key.endsWith("_bytes") ? "bytes" : "count",
    value: (allocator) => allocator[key],
  }));
  return tableCard(session, {
    title: "Page allocators",
    explanation: "They take segments from the system and hand out their pages. Figures cover the whole run.",
    columns: [{ title: "Name", value: (allocator) => allocator.name }, ...figures],
    rows: allocators,
  });
}

/**
 * @param {Session} session
 * @param {Counters} recycler
 */
export function createRecycler(session, recycler) {
  return tableCard(session, {
    title: "Recycler",
    explanation: "What was asked of the garbage-collected heap in the whole run.",
    columns: [
      { title: "Heap", value: () => "Recycler" },
      ...counterColumns((/** @type {Counters} */ counters, key) => counters[key]),
    ],
    rows: [recycler],
  });
}

/**
 * @template Row
 * @param {Session} session
 * @param {{ title: string, explanation: string, columns: Column<Row>[], rows: Row[] }} content
 */
function tableCard(session, { title, explanation, columns, rows }) {
  const table = createTable(session, { name: title, columns });
  table.show(rows);
  return card(cardHeading({ title, explanation }), table.element);
}
