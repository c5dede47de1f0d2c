// One snapshot of native memory: its tags, committed and reserved, and the maps of its files.

/** @import { Session } from "../../app/session.js" */
/** @import { SnapshotPicker } from "./picker.js" */
/** @import { NativeSnapshot } from "../../engine/types.js" */

import { card, cardHeading } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";
import { createFiles } from "./files.js";

/** A stream of memory files reserves just what it commits. @param {NativeSnapshot[]} snapshots */
function reservesMore(snapshots) {
  return snapshots.some((it) =>
    [it, ...it.tags].some((size) => size.reserved_bytes !== size.committed_bytes),
  );
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
export function createSnapshot(session, picker) {
  const snapshots = session.whole.report.native ?? [];
  const isSeries = snapshots.length > 1;
  const explanation = el("span");
  picker.follow(() => {
    const which =
      isSeries && picker.snapshot ? `The snapshot that is picked above: number ${picker.index + 1}. ` : "";
    explanation.textContent =
      which + (picker.snapshot?.partial ? "The report is cut off, so tags may be missing." : "");
  });
  const committed = createTags(session, picker, "committed", {
    name: isSeries ? "native-committed" : "native",
    title: "Committed",
    explanation: "Backed by RAM or swap.",
  });
  const reserved =
    reservesMore(snapshots) &&
    createTags(session, picker, "reserved", {
      name: "native-reserved",
      title: "Reserved",
      explanation: "Address space, which costs nothing.",
    });
  return card(
    cardHeading({
      title: isSeries ? "One snapshot, by tag" : "Native memory by tag",
      explanation,
    }),
    el("div", { class: "pair native-part" }, committed, reserved),
    snapshots.some(({ files }) => files) && el("div", { class: "native-part" }, createFiles(session, picker)),
  );
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 * @param {"committed" | "reserved"} size
 * @param {{ name: string, title: string, explanation: string }} words
 */
function createTags(session, picker, size, words) {
  const table = createTable(session, {
    name: `${words.title} by tag`,
    spec: () => ({ tags: { snapshot: picker.index, by_reserved: size === "reserved" } }),
    follows: false,
  });
  const spec = () => ({
    native: size === "reserved" ? { reserved: picker.index } : { committed: picker.index },
  });
  const chart = createChart(session, { ...words, level: "h3", spec, table: table.element });
  picker.follow(table.show);
  session.follow("native", chart.canvas.redraw);
  return chart.element;
}
