// "Did my change help?": the selection against a baseline.

/** @import { Session } from "../../app/session.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { Compared, ComparisonReport, FigureReport, RankingReport, SideReport } from "../../engine/types.js" */

import { fileInput } from "../../app/sources.js";
import { OWN_BASELINE } from "../../app/state.js";
import { card, cardHeading } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { count, duration } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";
import { swatch } from "../../ui/theme.js";
import { createTable } from "../../widgets/table.js";
import { CURVES, createCurves } from "./curves.js";

const BASELINE_WARNINGS = 3;

/** @type {Section[]} */
export const compareSections = [
  {
    id: "compare",
    title: "Comparison",
    applies: (_, session) => session.isComparing,
    create: createComparison,
  },
];

/** @param {Session} session */
export function compareButton(session) {
  function choose() {
    const picker = el("input", { type: "file", multiple: true });
    picker.onchange = () =>
      picker.files?.length && session.frame.compareWith([...picker.files].map((file) => fileInput(file)));
    picker.click();
  }
  return button("Compare", choose, { title: "Choose a trace from before your change, as the baseline" });
}

/** @param {Session} session */
function createComparison(session) {
  const summary = createSummary(session);
  const curves = CURVES.map((kind) => createCurves(session, kind));
  const charts = el("div", { class: "stack" }, ...curves.map(({ element }) => element));
  const rankings = el("div", { class: "pair" });

  async function refresh() {
    const shown = await session.engine.call("comparison", session.view);
    const cards = shown.report?.rankings.map((ranking, index) => rankingCard(session, ranking, index)) ?? [];
    const drawn = curves.map(({ show }) => show(shown.report));
    fill(rankings, await Promise.all(cards));
    await Promise.all([summary.show(shown), ...drawn]);
  }
  session.on("figures", refresh);
  session.follow("compare", latest(refresh));
  return el(
    "div",
    { class: "stack comparison" },
    el("div", { class: "comparison-top" }, summary.element, charts),
    rankings,
  );
}

/** @param {Session} session */
function createSummary(session) {
  const [scope, verdict, notes] = [el("span"), el("div"), el("div")];
  const sides = [createSide(session, "baseline", "Baseline"), createSide(session, "current", "Current")];
  const settings = createTable(session, {
    name: "Settings that differ",
    spec: "compared_settings",
    follows: false,
    limit: 5,
  });
  /** @type {FigureReport[]} */
  let compared = [];
  const figures = createTable(session, {
    name: "Compared figures",
    spec: "compared_figures",
    limit: 30,
    follows: false,
    decorate(cells, { key }) {
      if (!compared[key]) return;
      const { name, baseline, current, reading } = compared[key];
      if (baseline !== undefined)
        Object.assign(cells[1].dataset, { compared: `${name}.baseline`, value: baseline });
      if (current !== undefined)
        Object.assign(cells[2]?.dataset ?? {}, { compared: `${name}.current`, value: current });
      for (const cell of reading ? [...cells].slice(3, 5) : []) cell.dataset.reading = reading;
    },
  });
  figures.element.classList.add("compared-figures");
  const picker = el("select", { "aria-label": "Baseline run", hidden: true });
  picker.onchange = () => session.change(session.withChoices({ "compare.run": picker.selectedIndex + 1 }));
  const remove = button("Remove baseline", () => session.frame.compareWith(), { class: "quiet" });
  const title = session.state.baseline === OWN_BASELINE ? "Against another run" : "Did my change help?";
  const heading = cardHeading({ title, explanation: scope, tools: [picker, remove] });

  /** @param {Compared} shown */
  function show({ report, remark, baseline_runs, baseline_run }) {
    const { range, hidden } = session.scope;
    const cut = range
      ? `Both runs from ${duration(range[0])} to ${duration(range[1])} of their uptime`
      : "Both runs whole";
    const own = `${cut}${hidden.length > 0 ? `, without ${hidden.join(", ")}` : ""}.`;
    scope.textContent =
      baseline_run === null
        ? "As it was shared. It does not follow the range or the filter."
        : remark
          ? ""
          : own;
    sides[0].show(report?.baseline);
    sides[1].show(report?.current);
    fill(picker, ...baseline_runs.map((name, run) => el("option", { selected: run === baseline_run }, name)));
    picker.hidden = baseline_runs.length < 2;
    const warnings = [...(remark ? [remark] : []), ...(report?.warnings ?? []), ...baselineWarnings(session)];
    fill(
      verdict,
      report && reading(report),
      warnings.map((warning) => el("p", { class: "warnings" }, warning)),
    );

    settings.element.hidden = !report?.settings.length;
    figures.element.hidden = !report;
    compared = report?.figures ?? [];
    fill(
      notes,
      report?.notes.map((note) => el("p", { class: "note" }, note)),
    );
    return Promise.all([settings.show(), figures.show()]);
  }
  const names = el(
    "div",
    { class: "compared-runs" },
    sides.map(({ element }) => element),
  );
  return { element: card(heading, verdict, names, figures.element, settings.element, notes), show };
}

/** @param {ComparisonReport} report */
function reading({ conclusion, fixed_findings, new_findings, headline, loads }) {
  return [
    conclusion && el("p", { class: "comparison-headline" }, conclusion),
    changedFindings("Fixed", fixed_findings),
    changedFindings("New", new_findings),
    el("p", { class: conclusion ? "comparison-changes" : "comparison-headline" }, headline),
    loads && el("p", {}, loads),
  ];
}

/**
 * One of the two runs. The name that the user gives it travels in links, where that of its file does not.
 * @param {Session} session
 * @param {"baseline" | "current"} role
 * @param {string} label
 */
function createSide(session, role, label) {
  const [choice, description] = [`compare.${role}`, el("span")];
  const name = el("input", {
    type: "text",
    placeholder: "Name it",
    "aria-label": `${label} name`,
    maxlength: 120,
  });
  name.oninput = () => session.choose({ [choice]: name.value.trim() || undefined });
  const element = el(
    "div",
    {},
    el("p", {}, el("strong", {}, swatch({ series: role === "baseline" ? 1 : 0 }), `${label}: `), description),
    name,
  );
  /** @param {SideReport | undefined} side */
  function show(side) {
    element.hidden = !side;
    description.textContent = side?.description ?? "";
    if (name.value.trim() !== (session.choice(choice) ?? "")) name.value = session.choice(choice) ?? "";
  }
  return { element, show };
}

/** @param {Session} session */
function baselineWarnings({ baseline }) {
  const all = baseline?.warnings ?? [];
  const texts = all.map(({ file, line, message }) => `Baseline ${file}${line ? `:${line}` : ""}: ${message}`);
  const more = texts.splice(BASELINE_WARNINGS).length;
  return more > 0 ? [...texts, `And ${more} more about the baseline.`] : texts;
}

/**
 * @param {Session} session
 * @param {RankingReport} ranking
 * @param {number} index
 */
async function rankingCard(session, { title, measure, unlisted }, index) {
  const table = createTable(session, {
    name: `${title}, by change`,
    spec: { ranking: index },
    limit: 6,
    follows: false,
  });
  await table.show();
  const rest = unlisted > 0 ? ` ${count(unlisted)} more changed less.` : "";
  return card(cardHeading({ title, explanation: `By change in ${measure}.${rest}` }, "h3"), table.element);
}

/**
 * @param {string} label
 * @param {string[]} titles
 */
function changedFindings(label, titles) {
  return titles.length > 0 && el("p", {}, el("strong", {}, `${label}: `), titles.join(", "));
}
