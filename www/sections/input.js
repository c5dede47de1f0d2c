// What was read: files, warnings, and the settings that the trace names.

/** @import { Session } from "../app/session.js" */
/** @import { FileSummary, Warning } from "../engine/types.js" */
/** @import { Section } from "../app/section.js" */

import { checkbox, el } from "../ui/dom.js";
import { count, counted } from "../ui/format.js";
import { tableCard } from "../widgets/table.js";

/** @type {Section} */
export const inputSection = {
  id: "input",
  title: "Input",
  applies: (whole, session) =>
    session.hasEveryRow && (session.overview.files.length > 0 || whole.report.settings),
  create(session) {
    const [{ files }, { settings }] = [session.overview, session.whole.report];
    return el(
      "div",
      { class: "pair" },
      files.length > 0 && createFiles(session),
      settings &&
        tableCard(session, {
          name: "Settings",
          spec: { report: "settings" },
          limit: 6,
          explanation: "As the trace gives them",
        }),
    );
  },
};

/** @param {Session} session */
function createFiles(session) {
  const { files, read_inputs } = session.overview;
  const element = tableCard(session, {
    name: "Files",
    spec: "files",
    limit: 6,
    explanation: understood(files),
  });
  // Files that came in a link have no input, and were joined by their sender.
  if (read_inputs.length > 1) {
    const label = "Keep files apart: each is another process, even if it looks like a rotated file";
    element.append(
      checkbox(label, Boolean(session.state.apart), (apart) => session.frame.keepFilesApart(apart)),
    );
  }
  return element;
}

/** @param {FileSummary[]} files */
function understood(files) {
  const read = files.filter((file) => file.format);
  const sum = (/** @type {"lines" | "understood_lines"} */ key) =>
    read.reduce((total, file) => total + file[key], 0);
  if (sum("lines") === 0) return counted(files.length, "file");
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
