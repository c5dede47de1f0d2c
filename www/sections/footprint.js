// Why a container was killed when its heap was fine: all that the process holds, against its limit.

/** @import { Session } from "../app/session.js" */
/** @import { LegendEntry } from "../engine/types.js" */
/** @import { Column } from "../widgets/columns.js" */
/** @import { FootprintPart } from "../engine/footprint.js" */
/** @import { Section } from "../app/section.js" */

import { Stopped } from "../engine/engine.js";
import { card } from "../ui/card.js";
import { el, fill } from "../ui/dom.js";
import { bytes } from "../ui/format.js";
import { swatch } from "../ui/theme.js";
import { createChart } from "../widgets/chart.js";
import { createTable } from "../widgets/table.js";

/** @type {Record<FootprintPart["kind"], string>} */
const MEANINGS = {
  "live-heap": "Left by the last collection",
  "free-heap": "Room for new objects",
  heap: "Live and free together",
  tag: "NMT tag",
  unlisted: "In NMT's total, under no tag",
  "malloc-free": "Freed, but kept by the allocator",
  unexplained: "Native libraries, mapped files",
};
const DIRECT_BUFFER_TAG = "Other";

/** @type {Section[]} */
export const footprintSections = [
  { id: "footprint", title: "Footprint", applies: ({ report }) => report.footprint, create: createFootprint },
];

/** @param {Session} session */
function createFootprint(session) {
  const [summary, notes] = [el("p"), el("div")];
  const table = createPartTable(session);
  const chart = createChart(session, {
    name: "footprint",
    title: "Footprint",
    explanation: "A container is killed for all that the process holds, of which the heap is one part.",
    above: [createSizeFields(session), el("div", { class: "answer" }, summary)],
    spec: () => ({ footprint: {} }),
    onDrawn: ({ legend }) => table.colorBy(legend),
  });
  session.on("figures", () => {
    const { footprint } = session.report;
    fill(summary, footprint?.summary);
    fill(
      notes,
      footprint?.notes.map((text) => el("p", { class: "note" }, text)),
    );
  });
  return card(chart.element, table.element, notes);
}

/** @param {Session} session */
function createPartTable(session) {
  /** @type {LegendEntry[]} */
  let legend = [];
  const color = (/** @type {FootprintPart} */ part) => legend.find(({ name }) => name === part.name)?.color;
  const shareOf = (/** @type {FootprintPart} */ part) => {
    const limit = session.report.footprint?.limit_bytes;
    return limit ? part.bytes / limit : undefined;
  };
  /** @type {Column<FootprintPart>[]} */
  const columns = [
    {
      title: "Part",
      value: (part) => part.name,
      render: (part) => [swatch(color(part) ?? "rest"), part.name],
    },
    { title: "Size", unit: "bytes", value: (part) => part.bytes },
    { title: "Of limit", unit: "share", value: shareOf },
    { title: "What it is", value: meaning },
  ];
  const table = createTable(session, { name: "Footprint by part", columns, limit: 8 });
  const show = () => table.show(session.report.footprint?.parts.toSorted((a, b) => b.bytes - a.bytes) ?? []);
  session.on("figures", show);

  /** @param {LegendEntry[]} drawn */
  function colorBy(drawn) {
    legend = drawn;
    show();
  }
  return { element: table.element, colorBy };
}

/** @param {FootprintPart} part */
function meaning({ name, kind }) {
  return name === DIRECT_BUFFER_TAG ? `${MEANINGS.tag}, mostly direct buffers` : MEANINGS[kind];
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
