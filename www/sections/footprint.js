// Why a container was killed when its heap was fine: all that the process holds, against its limit.

/** @import { Session } from "../app/session.js" */
/** @import { LegendEntry } from "../engine/types.js" */
/** @import { Section } from "../app/section.js" */

import { Stopped } from "../engine/engine.js";
import { card } from "../ui/card.js";
import { el, fill } from "../ui/dom.js";
import { bytes } from "../ui/format.js";
import { swatch } from "../ui/theme.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";

/** @type {Section[]} */
export const footprintSections = [
  { id: "footprint", title: "Footprint", applies: ({ report }) => report.footprint, create: createFootprint },
];

/** @param {Session} session */
function createFootprint(session) {
  const [summary, caveat, notes] = [el("p", { class: "lead-answer" }), el("p", { class: "note" }), el("div")];
  /** @type {LegendEntry[]} */
  let legend = [];
  const table = createTable(session, {
    name: "Footprint by part",
    spec: { report: "footprint" },
    limit: 8,
    follows: false,
    decorate: (cells, row) =>
      cells[0].prepend(swatch(legend.find(({ name }) => name === row.cells[0][0])?.color ?? "rest")),
  });
  const chart = createChart(session, {
    name: "footprint",
    title: "Footprint",
    explanation: "A container is killed for all that the process holds, of which the heap is one part.",
    above: [createSizeFields(session), summary],
    spec: () => ({ footprint: {} }),
    onDrawn(drawn) {
      legend = drawn.legend;
      return table.show();
    },
  });
  session.on("figures", () => {
    const { footprint } = session.report;
    fill(summary, footprint?.summary);
    // The first qualifies every figure.
    fill(caveat, footprint?.notes[0]);
    fill(
      notes,
      footprint?.notes.slice(1).map((text) => el("p", { class: "note" }, text)),
    );
  });
  return card(
    chart.element,
    table.element,
    caveat,
    el(
      "details",
      { class: "reading" },
      el("summary", {}, "How to read this, and what would complete it"),
      notes,
    ),
  );
}

/** @param {Session} session */
function createSizeFields(session) {
  const limit = sizeField(session, "limit", "Memory limit");
  const resident = sizeField(session, "resident", "Resident size");
  session.on("figures", () => {
    const { footprint } = session.report;
    limit.show(footprint?.limit_bytes, footprint?.limit_from_log);
    resident.show(footprint?.resident_bytes);
  });
  return el(
    "div",
    { class: "time-controls" },
    limit.element,
    resident.element,
    limit.mistake,
    resident.mistake,
  );
}

/**
 * A field that sets a size of the view, and says in `mistake` what was wrong with its text.
 * @param {Session} session
 * @param {"limit" | "resident"} key
 * @param {string} label
 */
function sizeField(session, key, label) {
  const mistake = el("span", { class: "mistake", role: "status" });
  const input = el("input", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    readonly: !session.hasEveryRow,
  });
  /** The size that the text stands for. While that holds, the text is the user's. @type {number | undefined} */
  let shown;

  /** @param {string} [why] absent when the text is fine */
  function complain(why) {
    input.setAttribute("aria-invalid", String(Boolean(why)));
    fill(mistake, why);
  }

  input.onchange = async () => {
    try {
      shown = input.value.trim() ? await session.engine.call("parse_size", input.value) : undefined;
      complain();
      await session.change({ [key]: shown });
    } catch (error) {
      if (error instanceof Error && !(error instanceof Stopped)) complain(error.message);
    }
  };

  /** @param {number | undefined} size */
  function show(size, isDefault = false) {
    const given = isDefault ? undefined : size;
    const example = session.hasEveryRow ? "such as 2GiB" : "not given";
    input.placeholder = size && isDefault ? bytes(size) : example;
    if (given === shown) return;
    shown = given;
    input.value = given ? bytes(given) : "";
    complain();
  }
  return { element: el("label", { class: "field" }, label, input), mistake, show };
}
