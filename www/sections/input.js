// What was read: files, warnings, and the settings that the trace names.

/** @import { Session } from "../app/session.js" */
/** @import { FileSummary, Warning } from "../engine/types.js" */
/** @import { Column } from "../widgets/columns.js" */
/** @import { Section } from "../app/section.js" */

import { card, cardHeading } from "../ui/card.js";
import { el } from "../ui/dom.js";
import { count, counted } from "../ui/format.js";
import { createTable } from "../widgets/table.js";

/** @type {Column<FileSummary>[]} */
const FILE_COLUMNS = [
  { title: "File", value: (file) => file.name },
  { title: "Format", value: (file) => file.format ?? "not read" },
  { title: "Lines", unit: "count", value: (file) => (file.format ? file.lines : undefined) },
  {
    title: "Understood",
    unit: "count",
    hint: "The rest is the program's own output, or detail that gclens has no use for",
    value: (file) => (file.format ? file.understood_lines : undefined),
  },
];

/** @type {Section} */
export const inputSection = {
  id: "input",
  title: "Input",
  applies: (whole, session) =>
    session.hasEveryRow && (session.overview.files.length > 0 || whole.report.settings),
  create(session) {
    const [{ files }, { settings }] = [session.overview, session.whole.report];
    const fileTable = createTable(session, { name: "Files", columns: FILE_COLUMNS, limit: 6 });
    const settingTable = createTable(session, {
      name: "Settings",
      limit: 6,
      columns: [
        { title: "Setting", value: (/** @type {{ name: string, value: string }} */ setting) => setting.name },
        { title: "Value", value: (setting) => setting.value },
      ],
    });
    fileTable.show(files);
    settingTable.show(settings ?? []);
    return el(
      "div",
      { class: "pair" },
      files.length > 0 &&
        card(cardHeading({ title: "Input", explanation: understood(files) }), fileTable.element),
      settings &&
        card(
          cardHeading({ title: "Settings", explanation: "As the trace gives them" }),
          settingTable.element,
        ),
    );
  },
};

/** @param {FileSummary[]} files */
function understood(files) {
  const read = files.filter((file) => file.format);
  const sum = (/** @type {"lines" | "understood_lines"} */ key) =>
    read.reduce((total, file) => total + file[key], 0);
  return `${count(sum("understood_lines"))} of ${counted(sum("lines"), "line")} understood`;
}

/** Above everything, since they qualify every figure. @param {Session} session */
export function createWarnings({ overview: { warnings, files } }) {
  if (warnings.length === 0) return undefined;
  const summary = el(
    "summary",
    {},
    el("strong", {}, counted(warnings.length, "warning")),
    files.length > 0 && ` · ${understood(files)}`,
  );
  return el(
    "details",
    { class: "warnings", open: warnings.length <= 3 },
    summary,
    el("ul", {}, warnings.map(warningItem)),
  );
}

/** @param {Warning} warning */
function warningItem({ file, line, message, count: times }) {
  const place = line ? `${file}:${line}` : file;
  return el("li", {}, el("code", {}, place), ` ${message}`, times > 1 && ` (${count(times)} times)`);
}
