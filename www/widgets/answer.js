// The sentence with which a section answers its question.

/** @import { Session } from "../app/session.js" */
/** @import { Question } from "../engine/types.js" */
import { el } from "../ui/dom.js";
import { latest } from "../ui/latest.js";

/**
 * Its owner calls `show`.
 * @param {Session} session
 * @param {() => Question} question
 */
export function createAnswer(session, question) {
  const element = el("p", { class: "lead-answer", "aria-live": "polite" });
  const show = latest(async () => {
    element.textContent = await session.engine.call("ask", question());
  });
  return { element, show };
}
