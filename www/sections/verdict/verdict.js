// The verdict: a headline, the findings that fired, and the other rules' answers.

/** @import { Session } from "../../app/session.js" */
/** @import { Finding } from "../../engine/verdict.js" */

import { card } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { findingItem, withFlags } from "./finding.js";

/** More would push the timeline off the first screen. */
const CAUSES_SHOWN = 3;

/** @param {Session} session */
export function createVerdict(session) {
  const headline = el("h2", { class: "headline" });
  const list = el("ul", { class: "findings", "aria-label": "Findings" });
  const [summary, answers] = [el("summary"), el("ul", { class: "answers" })];
  const others = el("details", { class: "other-rules" }, summary, answers);
  const more = button("", toggleAll, { class: "quiet" });
  const hasGoal = session.hasEveryRow && session.whole.report.pause_goal_ms !== undefined;
  let showsAll = false;

  function toggleAll() {
    showsAll = !showsAll;
    show();
  }

  function show() {
    const findings = session.report.findings ?? [];
    const fired = findings.filter(({ status }) => status === "fired");
    const rest = findings.filter(({ status }) => status !== "fired");
    const groups = groupByCause(fired);
    const shown = showsAll ? groups : groups.slice(0, CAUSES_SHOWN);
    fill(headline, headlineOf(session, fired, groups));
    headline.dataset.severity = fired[0]?.severity ?? "none";
    fill(
      list,
      shown.map((group) => findingItem(session, group)),
    );
    const unshown = groups.slice(CAUSES_SHOWN).map(([cause]) => cause.title);
    more.hidden = unshown.length === 0;
    more.textContent = showsAll ? "Show fewer" : `${unshown.length} more: ${unshown.join(", ")}`;
    others.hidden = rest.length === 0;
    summary.textContent = tallyOfAnswers(rest);
    fill(answers, rest.map(answerItem));
  }

  session.on("figures", show);
  const heading = el("div", { class: "verdict-heading" }, headline, hasGoal && goalField(session));
  return card(heading, list, el("div", { class: "verdict-foot" }, more, others));
}

/**
 * Each cause followed by its consequences, in the order of the worst among them.
 * @param {Finding[]} fired the worst first
 */
function groupByCause(fired) {
  const causes = fired.map((finding) => fired.find(({ name }) => name === finding.folded_under) ?? finding);
  return [...new Set(causes)].map((cause) => [
    cause,
    ...fired.filter((finding) => finding !== cause && finding.folded_under === cause.name),
  ]);
}

/**
 * @param {Session} session
 * @param {Finding[]} fired
 * @param {Finding[][]} groups
 */
function headlineOf(session, fired, groups) {
  const counts = ["error", "warning", "note"].flatMap((severity) => {
    const count = fired.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  const { hideKind = [], hideCause = [] } = session.view;
  const remarks = [
    counts.join(", "),
    session.range && "in the selected range",
    hideKind.length + hideCause.length > 0 && "without the hidden pauses",
  ];
  const isSerious = fired.some(({ severity }) => severity !== "note");
  // A short link leaves out the rules that did not fire.
  const hasAnswers =
    !session.hasEveryRow ||
    fired.length > 0 ||
    session.report.findings?.some(({ status }) => status === "clear");
  const calm = hasAnswers ? "No problems found" : "Too little to judge";
  return [
    isSerious ? groups[0][0].title : calm,
    el("span", { class: "headline-remark" }, ` ${remarks.filter(Boolean).join(" · ")}`),
  ];
}

/** @param {Finding[]} rest */
function tallyOfAnswers(rest) {
  const clear = rest.filter(({ status }) => status === "clear").length;
  const open = rest.length - clear;
  const parts = [clear > 0 && `${counted(clear, "check")} clear`, open > 0 && `${open} cannot tell`];
  return parts.filter(Boolean).join(", ");
}

/** @param {Finding} finding */
function answerItem({ name, status, title, message, needs }) {
  return el(
    "li",
    { "data-finding": name, "data-status": status },
    el("span", { class: "badge", "data-severity": status }, status.replace("-", " ")),
    el("strong", {}, title),
    el("p", {}, message, needs && [" ", el("span", { class: "needs" }, "Needs: ", withFlags(needs))]),
  );
}

/** @param {Session} session */
function goalField(session) {
  const input = el("input", { type: "text", inputmode: "decimal", class: "goal" });
  input.oninput = () => input.setCustomValidity("");
  input.onchange = () => {
    const goal = input.value.trim() ? Number(input.value.replace(/ms\s*$/, "")) : undefined;
    const isValid = goal === undefined || (goal >= 0.001 && goal <= 1e9);
    input.setCustomValidity(isValid ? "" : "Give milliseconds, such as 50 or 0.5.");
    if (input.reportValidity()) session.change({ goal });
  };
  session.on("figures", () => {
    input.placeholder = String(session.whole.report.pause_goal_ms);
    input.value = String(session.view.goal ?? "");
  });
  return el("label", { class: "field" }, "Pause goal", input, "ms");
}
