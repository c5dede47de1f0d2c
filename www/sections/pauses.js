// Pauses as tables: by kind and cause, the longest, and all of them.

/** @import { Session } from "../app/session.js" */
/** @import { Section } from "../app/section.js" */
/** @import { TableSpec } from "../engine/types.js" */

import { selectionOf } from "../app/view.js";
import { card, cardHeading } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { counted, duration } from "../ui/format.js";
import { saveCsv } from "../widgets/columns.js";
import { createLongTable } from "../widgets/long-table.js";
import { viewSwitch } from "../widgets/switch.js";
import { createTable } from "../widgets/table.js";

/** @type {Section} */
export const pausesSection = {
  id: "pauses",
  title: "Pauses",
  applies: ({ report }) => report.longest_pauses,
  create: (session) => el("div", { class: "stack" }, createGroups(session), createList(session)),
};

/** @param {Session} session */
function createGroups(session) {
  /** @type {() => TableSpec} */
  const spec = () => ({ report: grouping.value });
  const table = createTable(session, { name: "Pause groups", spec, empty: "No pauses are selected" });
  const grouping = viewSwitch(session, "groups.by", "Group by", [
    ["pause-kinds", "By kind"],
    ["pause-causes", "By cause"],
  ]);
  session.follow("groups", table.show);
  const { pauses_by_kind, pauses_by_cause } = session.whole.report;
  return (
    pauses_by_kind &&
    card(
      cardHeading({ title: "Pauses by kind and cause", tools: pauses_by_cause && grouping.element }),
      table.element,
    )
  );
}

/**
 * What a table of pauses does with its rows.
 * @param {Session} session
 */
export function pauseRowActions(session) {
  return {
    onSelect: (/** @type {number} */ index) => session.inspect(["pauses", index]),
    isSelected: (/** @type {number} */ index) =>
      session.view.event?.[0] === "pauses" && session.view.event[1] === index,
  };
}

/** @param {Session} session */
function createList(session) {
  const shared = pauseRowActions(session);
  const longest = createTable(session, {
    name: "Longest pauses",
    spec: "longest_pauses",
    follows: false,
    empty: "No pauses are selected",
    ...shared,
  });
  const status = el("span", { class: "muted" });
  const spec = () => ({ pauses: { durations_ms: session.durations } });
  const all = createLongTable(session, {
    name: "All pauses",
    spec,
    onTotal(total, shown) {
      fill(status, counted(total, "pause"), !session.hasEveryRow && " that this report kept");
      // Paper cannot scroll.
      status.dataset.printed = shown < total ? `${shown} of ` : "";
    },
    ...shared,
  });
  const save = button("CSV", () => saveCsv(session, "Pauses", spec(), all.sort()), {
    class: "quiet",
    "aria-label": "Save the listed pauses as CSV",
  });
  const allPanel = el(
    "div",
    { class: "table" },
    all.element,
    el("div", { class: "table-foot" }, status, save),
  );
  const filter = el("span");
  const mode = viewSwitch(session, "pauses.list", "Pauses to list", [
    ["longest", "Longest"],
    ["all", "All"],
  ]);

  let listed = "";
  function show() {
    const { durations, view } = session;
    [longest.element.hidden, allPanel.hidden] = [mode.value === "all", mode.value !== "all"];
    const clear = () => session.choose({ "pauses.lengths": undefined });
    fill(
      filter,
      durations &&
        button(`${duration(durations[0])} to ${duration(durations[1])} ×`, clear, {
          class: "chip",
          title: "List pauses of any length",
        }),
    );
    if (mode.value === "longest") return longest.show();
    const wanted = JSON.stringify([selectionOf(view), durations]);
    const isSame = listed === wanted;
    listed = wanted;
    return isSame ? all.refresh() : all.restart();
  }
  session.on("figures", show);
  session.follow("pauses", () =>
    mode.value === "longest" && session.durations ? session.choose({ "pauses.lengths": undefined }) : show(),
  );
  const heading = cardHeading({
    title: "Pause by pause",
    explanation: "Click one for its details.",
    tools: [filter, mode.element],
  });
  return el("section", { class: "card pause-list" }, heading, longest.element, allPanel);
}
