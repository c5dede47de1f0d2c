// The maps of a snapshot's memory files.

/** @import { Session } from "../../app/session.js" */
/** @import { SnapshotPicker } from "./picker.js" */
import { cardHeading } from "../../ui/card.js";
import { button, el } from "../../ui/dom.js";
import { createChart } from "../../widgets/chart.js";
import { createTable } from "../../widgets/table.js";

/** As in src/chart/native/map.rs, where an item is a file's index times `PLACES`, plus a place. */
const MOST_FILES = 16;
const PLACES = 1024;

/**
 * @param {Session} session
 * @param {SnapshotPicker} picker
 */
export function createFiles(session, picker) {
  // A choice names a file by its place among all of the run's: an index moves when another file closes.
  const names = [
    ...new Set(session.whole.report.native?.flatMap(({ files = [] }) => files.map(({ name }) => name))),
  ];
  const files = () => picker.snapshot?.files ?? [];
  const lasting = (/** @type {number} */ index) => names.indexOf(files()[index].name);
  const indexNow = (/** @type {number} */ file) => files().findIndex(({ name }) => name === names[file]);
  const first = () =>
    files().length > MOST_FILES ? Math.max(0, indexNow(Number(session.choice("native.file")))) : 0;
  const clicks = () =>
    (session.choice("native.zoom")?.split(",") ?? []).filter((item) => /^\d{1,9}$/.test(item)).map(Number);
  const zoom = () =>
    clicks()
      .map((item) => indexNow(Math.floor(item / PLACES)) * PLACES + (item % PLACES))
      .filter((item) => item >= 0);
  const zoomTo = (/** @type {number[]} */ items) =>
    session.choose({ "native.zoom": items.join() || undefined });

  const table = createTable(session, {
    name: "Memory files",
    spec: () => ({ memory_files: { snapshot: picker.index } }),
    follows: false,
    empty: "This snapshot has no memory file",
    onSelect: (index) => session.choose({ "native.file": lasting(index) }),
  });
  picker.follow(table.show);
  if (!session.hasEveryRow) {
    const explanation = "This shared report kept their sums, and not their maps.";
    return [cardHeading({ title: "Memory files", explanation }, "h3"), table.element];
  }

  const [out, cut] = [button("Zoom out", () => zoomTo(clicks().slice(0, -1))), el("span")];
  const chart = createChart(session, {
    name: "memory-files",
    title: "Memory files",
    level: "h3",
    explanation: [
      "Committed ranges and gaps, by offset. Point at a range for its stack; click to zoom.",
      cut,
    ],
    tools: out,
    spec: () => ({ native: { map: { snapshot: picker.index, first_file: first(), zoom: zoom() } } }),
    table: table.element,
    onSelect: ({ item }) =>
      item !== undefined &&
      zoomTo([...clicks(), lasting(Math.floor(item / PLACES)) * PLACES + (item % PLACES)]),
  });
  session.follow("native", chart.canvas.redraw);
  picker.follow(() => {
    const { length } = files();
    const drawn = `${first() + 1} to ${Math.min(length, first() + MOST_FILES)} of ${length}`;
    cut.textContent =
      length > MOST_FILES ? ` These are files ${drawn}; click one under Table to start with it.` : "";
    out.disabled = clicks().length === 0;
  });
  return chart.element;
}
