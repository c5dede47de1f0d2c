// The answer about requests. It leads the verdict whether it blames GC, clears it or cannot tell.

/** @import { Session } from "../../app/session.js" */
/** @import { Finding } from "../../engine/types.js" */

import { el, fill } from "../../ui/dom.js";
import { createQuestions } from "../requests/controls.js";
import { showButton } from "./finding.js";

const RULE = "slow-requests";

/** @param {Finding} finding */
export const isOtherRule = (finding) => finding.name !== RULE;

/** @param {Session} session */
export function createRequestAnswer(session) {
  if (!session.whole.report.requests) return undefined;
  const [badge, text, action] = [el("span", { class: "badge" }), el("p"), el("span")];
  const item = el(
    "li",
    { "data-finding": RULE },
    badge,
    el("div", {}, text, createQuestions(session)),
    action,
  );
  let held = { width: 0, height: 0 };
  session.on("figures", () => {
    const { requests, findings } = session.report;
    // A short link leaves out the rules that did not fire.
    const finding = findings?.find(({ name }) => name === RULE);
    const status =
      finding?.status ??
      (requests?.doubt
        ? "cannot-tell"
        : requests?.slow_in_pauses || requests?.slow_in_stalls
          ? "fired"
          : "clear");
    item.dataset.status = status;
    badge.dataset.severity = finding?.severity ?? status;
    fill(badge, finding?.severity ?? (status === "fired" ? "note" : status.replace("-", " ")));
    fill(text, el("strong", {}, "Requests. "), requests?.message);
    fill(action, finding?.event && showButton(session, finding));
    // No range may pull the timeline up.
    if (held.width !== innerWidth || !session.range) held = { width: innerWidth, height: 0 };
    item.style.minHeight = `${held.height}px`;
    held.height = item.offsetHeight;
  });
  return el("ul", { class: "findings request-answer", "aria-label": "Requests" }, item);
}
