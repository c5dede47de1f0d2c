// Where the time went: the tree of phases, and which of them took the time in each pause.

/** @import { Session } from "../app/session.js" */
/** @import { PhaseReport, Swatch } from "../engine/types.js" */
/** @import { Column } from "../widgets/columns.js" */
/** @import { Section } from "../app/section.js" */

import { card, cardHeading, notes } from "../ui/card.js";
import { button, el } from "../ui/dom.js";
import { segmented } from "../ui/segmented.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";

const BY_PAUSE = {
  title: "Phases, pause by pause",
  explanation: "Which phase took the time in each pause.",
  spec: () => ({ phases: {} }),
};
const TOTALS = {
  title: "Slowest phases",
  explanation: "Self time, over all pauses.",
  spec: () => ({ "phase-totals": {} }),
};

/** @type {Section} */
export const phasesSection = {
  id: "phases",
  title: "Phases",
  applies: ({ report }) => report.phases,
  create(session) {
    const { report, listed_pauses } = session.whole;
    const form = listed_pauses > 0 && session.hasEveryRow ? BY_PAUSE : TOTALS;
    const chart = createChart(session, {
      name: "phases",
      ...form,
      onSelect: ({ event }) => event && session.inspect([event.track, event.index]),
    });
    return el(
      "div",
      { class: "stack" },
      card(chart.element),
      card(createTree(session), notes(report, "phases")),
    );
  },
};

/**
 * The colour of the phase or of its nearest ancestor that has one, or of its kind of pause.
 * @param {Session} session
 * @param {string} path
 * @returns {Swatch}
 */
export function phaseSwatch({ whole }, path) {
  const names = path.split(" > ");
  const named = (/** @type {string} */ name) => whole.phases.find((known) => known.name === name);
  const isRoot = names.length === 1;
  const kind = whole.kinds.find(
    ({ name }) => isRoot && path.replace(/^Pause /, "").toLowerCase() === name.toLowerCase(),
  );
  return (named(names[0]) ?? named(names[1]) ?? kind)?.swatch ?? "rest";
}

/**
 * A phase's own name, indented by its depth.
 * @param {{ name: string, depth: number }} phase
 * @param {HTMLElement} [toggle]
 */
export function treeLabel({ name, depth }, toggle) {
  const label = el("span", { class: "tree-label" }, toggle, name.split(" > ").slice(depth).join(" > "));
  label.style.setProperty("--depth", String(Math.min(depth, 12)));
  return label;
}

/** @param {Session} session */
function createTree(session) {
  const all = session.whole.report.phases ?? [];
  const parents = new Set(
    all.filter((phase, index) => all[index + 1]?.depth > phase.depth).map((phase) => phase.name),
  );
  // A large tree opens with its first two levels.
  const folded = new Set(
    all
      .filter((phase) => all.length > 16 && phase.depth >= 1 && parents.has(phase.name))
      .map((phase) => phase.name),
  );

  /** @param {PhaseReport} phase */
  function toggle({ name }) {
    if (!parents.has(name)) return el("span", { class: "twisty" });
    const flip = () => {
      if (!folded.delete(name)) folded.add(name);
      show();
    };
    return button("", flip, {
      class: "twisty",
      "aria-expanded": String(!folded.has(name)),
      "aria-label": `Phases of ${name}`,
    });
  }

  /** @param {PhaseReport} phase */
  function isFolded({ name }) {
    const names = name.split(" > ");
    return names.some((_, length) => length > 0 && folded.has(names.slice(0, length).join(" > ")));
  }

  /** @type {Column<PhaseReport>[]} */
  const columns = [
    {
      title: "Phase",
      value: (phase) => phase.name,
      render: (phase, isSorted) => (isSorted ? phase.name : treeLabel(phase, toggle(phase))),
    },
    {
      title: "Total",
      unit: "ms",
      value: (phase) => phase.total_ms,
      bar: (phase) => phaseSwatch(session, phase.name),
    },
    {
      title: "Self",
      unit: "ms",
      hint: "The total less that of the phases inside it",
      value: (phase) => phase.self_ms,
    },
    { title: "Count", unit: "count", value: (phase) => phase.count },
  ];
  const table = createTable(session, { name: "Phases", columns, limit: 16, isFolded });
  const hasBoth = all.some((phase) => phase.outside_pauses) && all.some((phase) => !phase.outside_pauses);
  /** @type {(phase: PhaseReport) => boolean} */
  const isListed = (phase) => !hasBoth || Boolean(phase.outside_pauses) === (where.value === "outside");
  const show = () => table.show((session.report.phases ?? []).filter(isListed));
  const where = segmented(
    "Phases to list",
    [
      ["inside", "In pauses"],
      ["outside", "Outside pauses"],
    ],
    "inside",
    show,
  );
  session.on("figures", show);
  const explanation = "Total time includes the phases inside; self time does not.";
  return [cardHeading({ title: "Phase times", explanation, tools: hasBoth && where.element }), table.element];
}
