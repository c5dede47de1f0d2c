// The verdict: a headline, the findings that fired, and the other rules' answers.

/** @import { Session } from "../../app/session.js" */
/** @import { Finding, RunReport } from "../../engine/types.js" */

import { askNow } from "../../engine/assets.js";
import { card } from "../../ui/card.js";
import { button, copyButton, el, fill } from "../../ui/dom.js";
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
  const advice = el("div", { class: "advice" });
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
    const groups = session.current.causes;
    const shown = showsAll ? groups : groups.slice(0, CAUSES_SHOWN);
    fill(headline, headlineOf(session, fired, groups));
    headline.dataset.severity = fired[0]?.severity ?? "none";
    fill(
      list,
      shown.map((group, at) => {
        const isRepeat = shown.slice(0, at).some(([earlier]) => earlier.next_step === group[0].next_step);
        return findingItem(session, isRepeat ? group.with(0, { ...group[0], next_step: undefined }) : group);
      }),
    );
    fill(advice, adviceOf(session.report));
    const unshown = groups.slice(CAUSES_SHOWN).map(([cause]) => cause.title);
    more.hidden = unshown.length === 0;
    more.textContent = showsAll ? "Show fewer" : `${unshown.length} more: ${unshown.join(", ")}`;
    others.hidden = rest.length === 0;
    summary.textContent = tallyOfAnswers(rest);
    fill(answers, rest.map(answerItem));
  }

  session.on("figures", show);
  const heading = el("div", { class: "verdict-heading" }, headline, hasGoal && goalField(session));
  return card(heading, list, advice, el("div", { class: "verdict-foot" }, more, others));
}

/**
 * @param {Session} session
 * @param {Finding[]} fired
 * @param {Finding[][]} groups
 */
function headlineOf(session, fired, groups) {
  const { hideKind = [], hideCause = [] } = session.view;
  const remarks = [
    fired.length > 0 && session.current.tally,
    session.range && "in the selected range",
    hideKind.length + hideCause.length > 0 && "without the hidden pauses",
  ];
  const isSerious = fired.some(({ severity }) => severity !== "note");
  // A short link leaves out the rules that did not fire.
  const hasAnswers =
    !session.hasEveryRow ||
    fired.length > 0 ||
    session.report.findings?.some(({ status }) => status === "clear");
  const calm =
    fired.length > 0 ? "Nothing serious" : hasAnswers ? "No problems found" : "Too little to judge";
  return [
    isSerious ? groups[0][0].title : calm,
    el("span", { class: "headline-remark" }, ` ${remarks.filter(Boolean).join(" · ")}`),
  ];
}

/** @param {RunReport} report */
function adviceOf({ plan, sizing }) {
  const line = (
    /** @type {string} */ label,
    /** @type {string | false} */ text,
    /** @type {string} */ flags,
  ) =>
    el(
      "p",
      {},
      el("strong", {}, label),
      text,
      " ",
      el("code", {}, withFlags(flags)),
      copyButton(() => flags),
    );
  return [
    plan && line("Flags to try:", false, plan),
    sizing && line("Sizing: ", sizing.message, sizing.flags),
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
  const input = el("input", { type: "text", class: "goal" });
  input.oninput = () => input.setCustomValidity("");
  input.onchange = () => {
    try {
      return session.change({ goal: input.value.trim() ? askNow("parse_goal", input.value) : undefined });
    } catch (error) {
      input.setCustomValidity(error instanceof Error ? error.message : "");
      input.reportValidity();
    }
  };
  session.on("figures", () => {
    input.placeholder = String(session.whole.report.pause_goal_ms);
    input.value = String(session.view.goal ?? "");
  });
  return el("label", { class: "field" }, "Pause goal", input, "ms");
}
