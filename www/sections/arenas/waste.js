// Which arena wastes most, across threads.

/** @import { Session } from "../../app/session.js" */
/** @import { Switches } from "./ranking.js" */
import { card, cardHeading } from "../../ui/card.js";
import { createAnswer } from "../../widgets/answer.js";
import { createTable } from "../../widgets/table.js";
import { openThread } from "./threads.js";

/**
 * Hidden where the trace does not count padding and freed blocks.
 * @param {Session} session
 * @param {Switches} switches
 */
export function createWaste(session, { list }) {
  const { has_threads, arena_terms } = session.whole;
  const answer = createAnswer(session, () => ({ waste: list.value }));
  const table = createTable(session, {
    name: "Waste",
    spec: () => ({ waste: list.value }),
    follows: false,
    limit: 6,
    empty: "",
    onSelect: has_threads ? (run) => openThread(session, run) : undefined,
  });
  const across = has_threads
    ? ` Every ${arena_terms.run.toLowerCase()} is ranked; click a row to open its run.`
    : "";
  const explanation = `Waste is padding, and blocks that were freed and never reused.${across}`;
  const element = card(
    cardHeading({ title: "Which wastes most?", explanation }),
    answer.element,
    table.element,
  );
  let shownFor = "";
  async function show() {
    if (shownFor === list.value) return;
    shownFor = list.value;
    await Promise.all([answer.show(), table.show()]);
    element.hidden = !answer.element.textContent;
  }
  session.on("figures", show);
  session.follow("arenas", show);
  return element;
}
