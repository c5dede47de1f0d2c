// What was read: files, warnings, and the settings that the trace names.

/** @import { Session } from "../app/session.js" */
/** @import { FileSummary, Warning } from "../engine/types.js" */
/** @import { Section } from "../app/section.js" */

import { checkbox, el, fill } from "../ui/dom.js";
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
  session.on("figures", () =>
    element.querySelector(".explanation")?.replaceChildren(understood(session.overview.files)),
  );
  // Files that came in a link have no input, and were joined by their sender.
  if (read_inputs.length > 1 && !session.feed) {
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
export function createWarnings(session) {
  const { feed, overview } = session;
  if (overview.warnings.length === 0 && !feed) return undefined;
  const [summary, list] = [el("summary"), el("ul")];
  const element = el("details", { open: overview.warnings.length <= 3 }, summary, list);
  function show() {
    const { warnings, files } = session.overview;
    element.hidden = warnings.length === 0;
    element.className = element.hidden ? "" : "warnings";
    fill(
      summary,
      el("strong", {}, counted(warnings.length, "warning")),
      files.length > 0 && ` · ${understood(files)}`,
    );
    fill(list, warnings.map(warningItem));
  }
  show();
  if (feed) session.on("figures", show);
  return element;
}

/** @param {Warning} warning */
function warningItem({ file, line, message, count: times }) {
  const place = line ? `${file}:${line}` : file;
  return el("li", {}, el("code", {}, place), ` ${message}`, times > 1 && ` (${count(times)} times)`);
}
