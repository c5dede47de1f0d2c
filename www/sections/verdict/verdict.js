// The verdict: a headline, the findings that fired, and the other rules' answers.

/** @import { Session } from "../../app/session.js" */
/** @import { Finding, RunReport, RunView } from "../../engine/types.js" */

import { askNow } from "../../engine/assets.js";
import { card } from "../../ui/card.js";
import { button, copyButton, el, fill } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { findingItem, withFlags } from "./finding.js";
import { createRequestAnswer, isOtherRule } from "./requests.js";

/** More would push the timeline off the first screen. */
const CAUSES_SHOWN = 3;

/** @param {Session} session */
export function createVerdict(session) {
  const headline = el("h2", { class: "headline" });
  const [list, advice] = [
    el("ul", { class: "findings", "aria-label": "Findings" }),
    el("div", { class: "advice" }),
  ];
  const body = el(
    "div",
    { class: "verdict-body", tabindex: 0, role: "group", "aria-label": "Findings and advice" },
    list,
    advice,
  );
  const [summary, answers] = [el("summary"), el("ul", { class: "answers" })];
  const others = el("details", { class: "other-rules" }, summary, answers);
  const showsAll = () => session.choice("verdict.open") === "all";
  const more = button("", () => session.choose({ "verdict.open": showsAll() ? undefined : "all" }), {
    class: "quiet",
  });
  const hasGoal = session.hasEveryRow && session.whole.report.pause_goal_ms !== undefined;
  let [measuredAt, measured] = [0, session.whole];

  /** @param {RunView} figures */
  function fillBody({ causes, report }) {
    const planned = report.plan?.steps.flatMap((step) => step.findings) ?? [];
    const unplanned = (/** @type {Finding} */ finding) =>
      planned.includes(finding.name) ? { ...finding, next_step: undefined } : finding;
    const shown = listed(causes).slice(0, showsAll() ? undefined : CAUSES_SHOWN);
    fill(
      list,
      shown.map((group) => findingItem(session, group.map(unplanned))),
    );
    const clear = report.findings?.filter(({ status }) => status === "clear").map(({ title }) => title) ?? [];
    const unknown = report.findings?.slice(0, CAUSES_SHOWN).map((it) => `${it.title}: ${it.message}`) ?? [];
    const checked = [unknownOverhead(report)?.message, `Checked, and not found: ${clear.join(" · ")}.`];
    const seen = (clear.length > 0 ? checked : unknown).filter(Boolean).join(" ");
    const calm = shown.length === 0 && el("p", { class: "muted" }, seen);
    fill(advice, calm, adviceOf(report));
  }

  /** The body keeps the height that the whole run gives it, so that no range moves the timeline. */
  function measure() {
    [measuredAt, measured] = [innerWidth, session.whole];
    body.style.removeProperty("--height");
    fillBody(session.whole);
    body.style.setProperty("--height", `${body.offsetHeight}px`);
  }

  function show() {
    const findings = session.report.findings ?? [];
    const fired = findings.filter(({ status }) => status === "fired");
    const rest = findings.filter(({ status }) => status !== "fired").filter(isOtherRule);
    const groups = session.current.causes;
    body.classList.toggle("is-open", showsAll());
    const unfolded = [...list.querySelectorAll("details")]
      .filter(({ open }) => open)
      .map(({ dataset }) => dataset.cause);
    if ((measuredAt !== innerWidth || (measured !== session.whole && !session.range)) && !showsAll())
      measure();
    fill(headline, headlineOf(session, fired, groups));
    headline.dataset.severity = isUnjudged(session, fired) ? "cannot-tell" : (fired[0]?.severity ?? "none");
    fillBody(session.current);
    for (const details of list.querySelectorAll("details"))
      details.open = unfolded.includes(details.dataset.cause);
    const unshown = listed(groups)
      .slice(CAUSES_SHOWN)
      .map(([cause]) => cause.title);
    body.classList.remove("is-cut");
    const isCut = body.classList.toggle("is-cut", body.scrollHeight > body.clientHeight + 2);
    more.hidden = !showsAll() && unshown.length === 0 && !isCut;
    const label = unshown.length > 0 ? `${unshown.length} more: ${unshown.join(", ")}` : "Read it all";
    more.textContent = showsAll() ? "Show fewer" : label;
    others.hidden = rest.length === 0;
    summary.textContent = tallyOfAnswers(rest);
    fill(answers, rest.map(answerItem));
  }

  session.on("figures", show);
  session.follow("verdict", show);
  new ResizeObserver(() => body.isConnected && measuredAt > 0 && measuredAt !== innerWidth && show()).observe(
    headline,
  );
  const heading = el("div", { class: "verdict-heading" }, headline, hasGoal && goalField(session));
  return card(
    heading,
    createRequestAnswer(session),
    body,
    el("div", { class: "verdict-foot" }, more, others),
  );
}

/** The answer about requests has a place of its own. @param {Finding[][]} groups */
function listed(groups) {
  return groups.map((group) => group.filter(isOtherRule)).filter((group) => group.length > 0);
}

/**
 * @param {Session} session
 * @param {Finding[]} fired
 * @param {Finding[][]} groups
 */
function headlineOf(session, fired, groups) {
  const { range, hidden } = session.scope;
  const leak = session.report.findings?.find(({ name }) => name === "live-set-growth");
  const remarks = [
    fired.length > 0 && session.current.tally,
    leak?.status === "cannot-tell" && "cannot tell whether it leaks",
    range && "in the selected range",
    hidden.length > 0 && "without the hidden pauses",
  ];
  const calm = fired.length > 0 ? "Nothing serious" : "No problems found";
  return [
    fired.some(isSerious) ? groups[0][0].title : isUnjudged(session, fired) ? "Too little to judge" : calm,
    el("span", { class: "headline-remark" }, ` ${remarks.filter(Boolean).join(" · ")}`),
  ];
}

/** @param {Finding} finding */
function isSerious({ severity }) {
  return severity !== "note";
}

/** While it is unknown, the program may have been stopped for most of the time. @param {RunReport} report */
function unknownOverhead({ findings }) {
  return findings?.find(({ name, status }) => name === "gc-overhead" && status === "cannot-tell");
}

/**
 * Whether nothing serious fired, and yet there is no evidence of health.
 * @param {Session} session
 * @param {Finding[]} fired
 */
function isUnjudged({ hasEveryRow, report }, fired) {
  // A short link leaves out most rules that did not fire.
  const hasAnswers = !hasEveryRow || report.findings?.some(({ status }) => status !== "cannot-tell");
  return !fired.some(isSerious) && (!hasAnswers || unknownOverhead(report) !== undefined);
}

/** @param {RunReport} report */
function adviceOf({ plan, sizing }) {
  const flags = (/** @type {string} */ text) => [el("code", {}, withFlags(text)), copyButton(() => text)];
  return [
    plan && [
      el("h3", {}, "What to try"),
      el(
        "ol",
        { "aria-label": "What to try" },
        plan.steps.map(({ text }) => el("li", {}, withFlags(text))),
      ),
      plan.flags && el("p", {}, el("strong", {}, "Flags to try: "), flags(plan.flags)),
    ],
    sizing && el("p", {}, el("strong", {}, "Sizing: "), sizing.message, " ", flags(sizing.flags)),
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
