// A chart with all that every chart has: a title, a legend that toggles, its data, and export.

/** @import { Chart, Drawn, LegendEntry } from "../engine/types.js" */
/** @import { Picked } from "../engine/calls.js" */
/** @import { Session } from "../app/session.js" */
/** @import { Child } from "../ui/dom.js" */

import { toggled } from "../app/view.js";
import { cardHeading } from "../ui/card.js";
import { button, el, fill } from "../ui/dom.js";
import { menu, menuItem } from "../ui/menu.js";
import { swatch } from "../ui/theme.js";
import { ChartCanvas } from "./canvas.js";
import { download, fileStem, pngOf } from "./download.js";
import { viewList } from "./switch.js";

/**
 * Draws itself whenever the session's figures change.
 * @param {Session} session
 * @param {object} options
 * @param {string} options.name its `data-chart`
 * @param {string} options.title
 * @param {"h2" | "h3"} [options.level]
 * @param {Child} [options.explanation] one line on what it shows
 * @param {Child} [options.tools] controls beside the title
 * @param {Child} [options.above] what stands between the title and the legend
 * @param {() => Chart} options.spec
 * @param {HTMLElement} [options.table] its data, behind a switch, unless a table stands beside it
 * @param {(drawn: Drawn) => unknown} [options.onDrawn]
 * @param {(target: Picked) => unknown} [options.onSelect]
 */
export function createChart(
  session,
  { name, title, level, explanation, tools, above, spec, table, onDrawn, onSelect },
) {
  const legend = el("div", { class: "legend", role: "group", "aria-label": `Series of ${title}` });
  const series = viewList(session, `series.${name}`);
  let shownLegend = "";
  const canvas = new ChartCanvas(session, {
    label: `Chart: ${title}`,
    toggled: series.items,
    spec,
    onSelect,
    onDrawn(drawn) {
      const state = JSON.stringify(drawn.legend);
      if (state !== shownLegend) showLegend(legend, drawn.legend, toggle, session.hasEveryRow);
      shownLegend = state;
      return onDrawn?.(drawn);
    },
  });

  /** @param {LegendEntry} entry */
  function toggle(entry) {
    if (entry.is_pause_kind) return session.change({ hideKind: toggled(session.view.hideKind, entry.name) });
    series.toggle(entry.name);
    return canvas.redraw();
  }

  const svg = () =>
    session.engine.call("svg", [canvas.request(), [session.view.title, title].filter(Boolean).join(": ")]);
  const stem = `${fileStem(session)}-${name}`;
  const save = menu(
    "Save",
    () => [
      menuItem("SVG", async () => download(`${stem}.svg`, await svg())),
      menuItem("PNG", async () => download(`${stem}.png`, await pngOf(await svg()))),
    ],
    { class: "opens-menu quiet", "aria-label": `Save ${title}` },
  );
  const heading = cardHeading(
    {
      title,
      explanation,
      tools: [[tools].flat(2), table && tableSwitch(session, `table.${name}`, table), save],
    },
    level,
  );
  canvas.element.dataset.chart = name;
  session.on("figures", canvas.redraw);
  return { element: el("div", { class: "chart" }, heading, above, legend, canvas.element, table), canvas };
}

/**
 * @param {HTMLElement} legend
 * @param {LegendEntry[]} entries
 * @param {(entry: LegendEntry) => unknown} toggle
 * @param {boolean} canFilter false in a shortened report, whose figures no filter changes
 */
function showLegend(legend, entries, toggle, canFilter) {
  const focused = [...legend.querySelectorAll("button")].findIndex((entry) => entry.matches(":focus"));
  const buttons = entries.map((entry) => {
    const label = [swatch(entry.color), el("span", { class: "ellipsis" }, entry.name)];
    if (entry.is_pause_kind && !canFilter) return entry.shown && el("span", { class: "legend-key" }, label);
    return button(label, () => toggle(entry), { role: "switch", "aria-checked": String(entry.shown) });
  });
  const titleOf = (/** @type {LegendEntry} */ entry) =>
    entry.is_pause_kind ? "Pauses" : entry.is_of_requests ? "Requests" : "Memory";
  const groups = ["Memory", "Requests", "Pauses"].filter((title) =>
    entries.some((it) => titleOf(it) === title),
  );
  fill(
    legend,
    ...groups.map((title) => [
      groups.length > 1 && el("span", { class: "legend-group" }, title),
      buttons.filter((_, index) => titleOf(entries[index]) === title),
    ]),
  );
  legend.querySelectorAll("button")[focused]?.focus();
}

/**
 * @param {Session} session
 * @param {string} name of the choice
 * @param {HTMLElement} table
 */
function tableSwitch(session, name, table) {
  const element = button("Table", () => session.choose({ [name]: table.hidden ? "open" : undefined }), {
    class: "quiet",
  });
  function show() {
    table.hidden = session.choice(name) !== "open";
    element.setAttribute("aria-pressed", String(!table.hidden));
  }
  show();
  session.on("figures", show);
  session.follow("table", show);
  return element;
}
