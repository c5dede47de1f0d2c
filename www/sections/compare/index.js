// "Did my change help?": the selection against a baseline.

/** @import { Session } from "../../app/session.js" */
/** @import { Frame } from "../../app/section.js" */
/** @import { Section } from "../../app/section.js" */
/** @import { Compared, FigureReport, RankingReport } from "../../engine/types.js" */

import { card, cardHeading } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { createTable } from "../../widgets/table.js";
import { chooseBaseline, removeBaseline } from "./baseline.js";
import { CURVES, createCurves } from "./curves.js";

const BASELINE_WARNINGS = 3;

/** @type {Section[]} */
export const compareSections = [
  {
    id: "compare",
    title: "Comparison",
    applies: (_, session) => session.baselineWarnings,
    create: createComparison,
  },
];

/**
 * @param {Frame} shell
 * @param {Session} session
 */
export function compareButton(shell, session) {
  const title = "Choose a trace from before your change, as the baseline";
  return button("Compare", () => chooseBaseline(shell, session), { title });
}

/** @param {Session} session */
function createComparison(session) {
  const summary = createSummary(session, refresh);
  const curves = CURVES.map((kind) => createCurves(session, kind));
  const charts = el("div", { class: "stack" }, ...curves.map(({ element }) => element));
  const rankings = el("div", { class: "pair" });

  async function refresh() {
    const shown = await session.engine.call("comparison", null);
    if (!shown) return;
    const cards = shown.report.rankings.map((ranking, index) => rankingCard(session, ranking, index));
    const drawn = curves.map(({ show }) => show(shown.report));
    fill(rankings, await Promise.all(cards));
    await Promise.all([summary.show(shown), ...drawn]);
  }
  session.on("figures", refresh);
  return el(
    "div",
    { class: "stack comparison" },
    el("div", { class: "comparison-top" }, summary.element, charts),
    rankings,
  );
}

/**
 * @param {Session} session
 * @param {() => Promise<void>} refresh
 */
function createSummary(session, refresh) {
  const [sides, verdict, notes] = [el("span"), el("div"), el("div")];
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
  picker.onchange = () => session.engine.call("choose_baseline_run", picker.selectedIndex).then(refresh);
  const remove = button("Remove baseline", () => removeBaseline(session), { class: "quiet" });
  const heading = cardHeading({ title: "Did my change help?", explanation: sides, tools: [picker, remove] });

  /** @param {Compared} shown */
  function show({ report, baseline_runs, baseline_run }) {
    const [baseline, current] = [report.baseline, report.current].map((side) => side.name ?? side.title);
    const scope = baseline_run === null ? "As shared: " : session.range ? "The selected range of " : "";
    sides.textContent = `${scope}${current} against the baseline, ${baseline}.`;
    fill(picker, ...baseline_runs.map((name, run) => el("option", { selected: run === baseline_run }, name)));
    picker.hidden = baseline_runs.length < 2;
    const warnings = [...report.warnings, ...baselineWarnings(session)];
    fill(
      verdict,
      report.conclusion && el("p", { class: "comparison-headline" }, report.conclusion),
      changedFindings("Fixed", report.fixed_findings),
      changedFindings("New", report.new_findings),
      el("p", { class: report.conclusion ? "comparison-changes" : "comparison-headline" }, report.headline),
      warnings.map((warning) => el("p", { class: "warnings" }, warning)),
    );

    settings.element.hidden = report.settings.length === 0;
    compared = report.figures;
    fill(notes, ...report.notes.map((note) => el("p", { class: "note" }, note)));
    return Promise.all([settings.show(), figures.show()]);
  }
  return { element: card(heading, verdict, settings.element, figures.element, notes), show };
}

/** @param {Session} session */
function baselineWarnings({ baselineWarnings: all = [] }) {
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
