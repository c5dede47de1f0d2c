// The bar across the top: what is open, and what can be done with it.

/** @import { Session } from "../app/session.js" */
/** @import { Shell } from "./shell.js" */

import { compareButton } from "../sections/compare/index.js";
import { exportItems, shareButton } from "../share/index.js";
import { button, el, fill } from "../ui/dom.js";
import { counted, duration } from "../ui/format.js";
import { menu, menuItem } from "../ui/menu.js";
import { download, fileStem } from "../widgets/download.js";
import { alarmsOf, createFollowing } from "./following.js";

/**
 * @param {Shell} shell
 * @param {Session | undefined} session
 */
export function showBar(shell, session) {
  const home = el("a", { class: "brand", href: "#" }, el("span", { class: "logo" }), "gclens");
  home.onclick = (event) => {
    event.preventDefault();
    shell.go("");
  };
  if (!session) document.title = "gclens";
  shell.bar.replaceChildren(home, ...(session ? [identity(session), actions(shell, session)] : []));
}

/** @param {Session} session */
function traceName({ overview: { files, runs }, runIndex }) {
  const others = files.filter((file) => file.format).length - 1;
  const name = runs[runIndex].file?.split(/[\\/]/).pop();
  if (!name) return "Shared report";
  return others > 0 ? `${name} and ${others} more` : name;
}

/** @param {Session} session */
function identity(session) {
  const showTitle = () => {
    document.title = [...alarmsOf(session), name.title, "gclens"].join(" · ");
  };
  const [{ runs }, { feed }] = [session.overview, session];
  const span = el("span", { class: "muted ellipsis" });
  const name = el("h1", { class: "ellipsis" });
  session.on("figures", () => {
    const [{ time }, { title }] = [session.whole.report, session.view];
    const covered = time && time.end_ms > time.start_ms && session.clock.describe(time.start_ms, time.end_ms);
    const file = title && session.overview.runs[session.runIndex].file && traceName(session);
    span.textContent = span.title = [covered, file].filter(Boolean).join(" · ");
    name.textContent = name.title = title ?? traceName(session);
    showTitle();
    if (runs.length === 1) run.textContent = session.overview.runs[0].title;
  });
  session.on("feed", showTitle);

  const run = runs.length > 1 ? runPicker(session) : el("span", { class: "chip ellipsis" }, runs[0].title);
  return el("div", { class: "identity" }, name, run, feed && createFollowing(session, feed), span);
}

/** @param {Session} session */
function runOptions(session) {
  const { runs } = session.overview;
  const hasSeveralFormats = runs.some((run) => run.format !== runs[0].format);
  return runs.map((run, index) => {
    const facts = [
      run.listed_pauses > 0 ? counted(run.listed_pauses, "pause") : hasSeveralFormats && run.format,
      run.duration_ms && duration(run.duration_ms),
    ];
    // The source comes first, since a narrow picker cuts the end off.
    const names = [
      run.source,
      ...run.title.split(", ").filter((part) => !run.source?.split(", ").includes(part)),
    ];
    const text = `Run ${index + 1} of ${runs.length}: ${[...names, ...facts].filter(Boolean).join(", ")}`;
    return el("option", { selected: index === session.runIndex }, text);
  });
}

/** @param {Session} session */
function runPicker(session) {
  const picker = el("select", { "aria-label": "Run" }, runOptions(session));
  let listed = session.overview;
  session.on("figures", () => {
    // New options would close an open list, so that waits for a new run.
    if (
      listed === session.overview ||
      (picker.matches(":focus") && picker.length === session.overview.runs.length)
    )
      return;
    listed = session.overview;
    fill(picker, runOptions(session));
  });
  picker.onchange = async () => {
    await session.chooseRun(picker.selectedIndex);
    /** @type {HTMLElement | null} */ (document.querySelector(".identity select"))?.focus();
  };
  return picker;
}

/**
 * @param {Shell} shell
 * @param {Session} session
 */
function actions(shell, session) {
  const saveJson = async () => {
    download(`${fileStem(session)}.json`, await session.engine.call("report_json", session.view));
  };
  return el(
    "nav",
    { class: "actions", "aria-label": "Trace" },
    button("Open", () => shell.chooseFiles()),
    button("Add files", () => shell.chooseFiles({ add: true })),
    compareButton(session),
    menu("Export", () => [
      exportItems(session),
      menuItem("Figures as JSON", saveJson),
      menuItem("Print", () => print()),
    ]),
    shareButton(session),
  );
}
