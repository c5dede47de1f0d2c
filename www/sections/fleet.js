// "Which replica is bad?": every run in a row, what they share, and whether they paused together.

/** @import { Section } from "../app/section.js" */
/** @import { Session } from "../app/session.js" */
/** @import { ColumnView, FleetView } from "../engine/types.js" */

import { card, cardHeading } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";

const SVG = "http://www.w3.org/2000/svg";

/** @type {Section} */
export const fleetSection = {
  id: "fleet",
  title: "Fleet",
  applies: (_, session) => session.overview.fleet,
  create: createFleet,
};

/** @param {Session} session */
function createFleet(session) {
  // A followed fleet changes, and its rows change places.
  let fleet = /** @type {FleetView} */ (session.overview.fleet);
  const [headline, together, below] = [
    el("p", { class: "lead-answer" }),
    el("span"),
    el("h2", { class: "fleet-below" }),
  ];
  const open = (/** @type {number} */ rank) => {
    const { run } = fleet.rows[rank];
    return run !== null && session.chooseRun(run, "verdict");
  };
  session.on("figures", () => {
    fleet = session.overview.fleet ?? fleet;
    fill(headline, fleet.headline);
    headline.classList.toggle("has-outlier", fleet.rows[0].reasons.length > 0);
    fill(together, fleet.togetherness);
    const rank = fleet.rows.findIndex(({ run }) => run === session.runIndex);
    const place =
      rank >= 0 &&
      el(
        "span",
        { class: "headline-remark" },
        ` ranks ${count(rank + 1)} of ${count(fleet.count)}. The rest of the page is about it.`,
      );
    fill(below, fleet.rows[rank]?.name ?? "The open run", place);
  });

  const heatMap =
    fleet.has_heat_map &&
    createChart(session, {
      name: "fleet",
      title: "Stopped time by replica",
      level: "h3",
      explanation: together,
      spec: () => ({ fleet: {} }),
      table: createTable(session, { name: "Stopped time by the clock", spec: "fleet_heat", onSelect: open })
        .element,
      onSelect: ({ item }) => item !== undefined && open(item),
    });
  const findings = createTable(session, {
    name: "Findings of the fleet",
    spec: "fleet_findings",
    limit: 6,
    empty: session.hasEveryRow ? "No run has a finding" : "This link has none of them",
  });
  const pooled = createTable(session, { name: "All pauses together", spec: "pooled_pauses" });
  const explanation = `Whole runs, the worst first. The small charts share their scales.${session.hasEveryRow ? " Click a row to open its run." : ""}`;
  return el(
    "div",
    { class: "stack fleet" },
    card(
      cardHeading({ title: "Which replica is bad?", explanation }),
      headline,
      createRows(session, () => fleet, open),
    ),
    el(
      "div",
      { class: "pair" },
      heatMap && card(heatMap.element),
      card(
        cardHeading({ title: "Findings across the fleet", explanation: !heatMap && together }, "h3"),
        findings.element,
        cardHeading(
          { title: "All pauses together", explanation: "Percentiles are of the pooled pauses, within 0.8%." },
          "h3",
        ),
        pooled.element,
      ),
    ),
    below,
  );
}

/**
 * @param {Session} session
 * @param {() => FleetView} current
 * @param {(rank: number) => unknown} open
 */
function createRows(session, current, open) {
  /** @type {ColumnView[]} */
  let columns = [];
  return createTable(session, {
    name: "Replicas",
    spec: "replicas",
    limit: 12,
    onShown(view) {
      columns = view.columns;
    },
    onSelect: open,
    isSelected: (rank) => current().rows[rank]?.run === session.runIndex,
    decorate(cells, { key }) {
      const { rows, levels, pause_column, heap_column } = current();
      if (!rows[key]) return;
      const { name, run, typical, reasons, heap_line, pause_line } = rows[key];
      const cellOf = (/** @type {number} */ column) =>
        cells[columns.findIndex(({ index }) => index === column)];
      cellOf(pause_column)?.append(smallChart("pauses", pause_line, levels));
      cellOf(heap_column)?.append(smallChart("heap", heap_line, levels));
      const [row, peer] = [cells[0].parentElement, typical === null ? undefined : rows[typical]];
      row?.classList.toggle("is-outlier", reasons.length > 0);
      if (reasons.length > 0) cells[cells.length - 1].title = reasons.join("; ");
      if (run === null) row?.removeAttribute("tabindex");
      if (run === null || !peer || peer.run === null || peer.run === run) return;
      const [own, other] = [run, peer.run];
      const label = `Compare ${name} with ${peer.name}, a typical one`;
      const compare = button("Compare", () => session.frame.compareRuns(own, other), {
        class: "quiet",
        "aria-label": label,
        title: label,
      });
      compare.addEventListener("click", (event) => event.stopPropagation());
      fill(cells[0], el("span", { class: "replica" }, el("span", { class: "ellipsis" }, name), compare));
    },
  }).element;
}

/**
 * Over the length of the run: a bar for each part's longest pause, or a line through the heap's floors.
 * @param {"pauses" | "heap"} kind
 * @param {(number | null)[]} values
 * @param {number} top
 */
function smallChart(kind, values, top) {
  if (values.length === 0) return "";
  const steps = values.flatMap((value, at) =>
    value === null ? [] : kind === "heap" ? `${at + 0.5} ${top - value}` : `M${at + 0.5} ${top}v${-value}`,
  );
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  if (steps.length > 0) path.setAttribute("d", kind === "heap" ? `M${steps.join("L")}h0` : steps.join(""));
  const attributes = {
    class: `small-chart ${kind}`,
    viewBox: `0 0 ${values.length} ${top}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  svg.append(path);
  return svg;
}
