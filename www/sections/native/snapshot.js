// One snapshot of native memory: its tags, committed and reserved, and the maps of its files.

/** @import { Session } from "../../app/session.js" */
/** @import { ChartCanvas } from "../../widgets/canvas.js" */
/** @import { NativeSnapshot } from "../../engine/types.js" */

import { card, cardHeading } from "../../ui/card.js";
import { button, el } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

/** A stream of memory files reserves just what it commits. @param {NativeSnapshot[]} snapshots */
function reservesMore(snapshots) {
  return snapshots.some((it) =>
    [it, ...it.tags].some((size) => size.reserved_bytes !== size.committed_bytes),
  );
}

/** Which of the selection's snapshots is shown: the last, until the user picks another. */
export class SnapshotPicker {
  /** @type {number | undefined} */
  #picked;
  /** @type {(() => unknown)[]} */
  #listeners = [];
  #slider = el("input", { type: "range", min: 1, "aria-label": "Snapshot" });
  #label = el("span");
  element = el("label", { class: "field native-picker" }, this.#label, this.#slider);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#slider.oninput = () => this.pick(this.#slider.valueAsNumber - 1);
    session.on("figures", () => this.#show());
  }

  get #count() {
    return this.session.report.native?.length ?? 0;
  }

  get index() {
    return Math.max(0, Math.min(this.#picked ?? Infinity, this.#count - 1));
  }

  get snapshot() {
    return this.session.report.native?.[this.index];
  }

  /** @param {number} index */
  pick(index) {
    this.#picked = index;
    this.#show();
    return Promise.all(this.#listeners.map((listener) => listener()));
  }

  /**
   * Keeps a chart, and what `show` fills, on the snapshot.
   * @param {{ canvas: ChartCanvas } | undefined} chart
   * @param {() => unknown} show
   */
  follow(chart, show = () => {}) {
    this.#listeners.push(show, () => chart?.canvas.redraw());
    this.session.on("figures", show);
  }

  #show() {
    const { at_ms, partial } = this.snapshot ?? {};
    const moment = at_ms === undefined ? "" : `, at ${this.session.clock.moment(at_ms)}`;
    this.element.hidden = this.#count === 0;
    this.#slider.max = String(this.#count);
    this.#slider.value = String(this.index + 1);
    this.#label.textContent = `${count(this.index + 1)} of ${count(this.#count)}${moment}${partial ? ", cut off" : ""}`;
  }
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
export function createSnapshot(session, picker) {
  const snapshots = session.whole.report.native ?? [];
  const isSeries = snapshots.length > 1;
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
      explanation: !isSeries && snapshots[0].partial && "The report is cut off, so tags may be missing.",
      tools: isSeries && picker.element,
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
  picker.follow(chart, table.show);
  return chart.element;
}

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
function createFiles(session, picker) {
  const files = () => picker.snapshot?.files ?? [];
  /** The file that the maps start with, since only a few are drawn at once. */
  let first = 0;
  /** @type {number[]} */
  const zoom = [];
  const table = createTable(session, {
    name: "Memory files",
    spec: () => ({ memory_files: { snapshot: picker.index } }),
    follows: false,
    empty: "This snapshot has no memory file",
    onSelect(file) {
      first = file;
      return redraw();
    },
  });
  if (!session.hasEveryRow) {
    picker.follow(undefined, table.show);
    const explanation = "This shared report kept their sums, and not their maps.";
    return [cardHeading({ title: "Memory files", explanation }, "h3"), table.element];
  }
  const zoomOut = () => {
    zoom.pop();
    return redraw();
  };
  const out = button("Zoom out", zoomOut, { disabled: true });
  const chart = createChart(session, {
    name: "memory-files",
    title: "Memory files",
    level: "h3",
    explanation: "Committed ranges and gaps, by offset. Point at a range for its stack; click to zoom.",
    tools: out,
    spec: () => ({
      native: { map: { snapshot: picker.index, first_file: first < files().length ? first : 0, zoom } },
    }),
    table: table.element,
    onSelect({ item }) {
      if (item !== undefined) zoom.push(item);
      return redraw();
    },
  });

  function redraw() {
    out.disabled = zoom.length === 0;
    return chart.canvas.redraw();
  }
  picker.follow(chart, table.show);
  return chart.element;
}
