// The tables of a comparison: settings, figures, and what changed most.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Unit } from "../../ui/format.js" */
/** @import { FigureChange, Ranking, SettingChange } from "../../engine/compare.js" */

import { card, cardHeading } from "../../ui/card.js";
import { el } from "../../ui/dom.js";
import { count, UNITS } from "../../ui/format.js";
import { createTable } from "../../widgets/table.js";

export const SIDES = /** @type {const} */ ([
  ["baseline", "Baseline"],
  ["current", "Current"],
]);

const READINGS = {
  lower: "lower",
  higher: "higher",
  same: "same",
  "maybe-noise": "may be noise",
  "too-few-pauses": "too few pauses",
  "not-comparable": "not comparable",
};

/** @param {string} text */
const muted = (text) => el("span", { class: "muted" }, text);

/**
 * @param {number | undefined} value
 * @param {Unit} unit
 */
function signed(value, unit) {
  if (value === undefined) return undefined;
  return (value > 0 ? "+" : value < 0 ? "−" : "") + UNITS[unit].format(Math.abs(value));
}

/** As src/compare/figure.rs writes it. @param {number} change */
const changeText = (change) => (change >= 9 ? `×${count(change + 1)}` : signed(change, "share"));

/** @type {Column<SettingChange>[]} */
export const SETTING_COLUMNS = [
  { title: "Setting that differs", value: (setting) => setting.name },
  ...SIDES.map(([side, title]) => ({
    title,
    value: (/** @type {SettingChange} */ setting) =>
      setting[side] === undefined ? "not set" : setting[side] || "set",
  })),
];

/** @type {Column<FigureChange>[]} */
export const FIGURE_COLUMNS = [
  { title: "Figure", value: (figure) => figure.title },
  ...SIDES.map(([side, title]) => ({
    title,
    // Each row has its own unit.
    unit: /** @type {const} */ ("count"),
    value: (/** @type {FigureChange} */ figure) => figure[side],
    render: (/** @type {FigureChange} */ { name, unit, [side]: value }) =>
      value === undefined
        ? undefined
        : el("span", { "data-compared": `${name}.${side}`, "data-value": value }, UNITS[unit].format(value)),
  })),
  {
    title: "Change",
    unit: "share",
    value: (figure) => figure.change,
    render: ({ change, reading }) =>
      change === undefined ? undefined : el("span", { "data-reading": reading }, changeText(change)),
  },
  {
    title: "Reading",
    hint: "What one run against one run can show",
    value: ({ reading }) => reading && READINGS[reading],
    render: ({ reading }) => reading && el("span", { "data-reading": reading }, READINGS[reading]),
  },
  { title: "Samples", value: (figure) => figure.samples, render: ({ samples }) => muted(samples ?? "") },
];

/**
 * @param {Session} session
 * @param {Ranking} ranking
 */
export function rankingCard(session, { title, measure, unit, changes, unlisted }) {
  /** @typedef {Ranking["changes"][number]} Change */
  /** @type {Column<Change>[]} */
  const columns = [
    { title: "Name", value: (change) => change.name, render: (change) => lastFirst(change.name) },
    ...SIDES.map(([side, heading]) => ({
      title: heading,
      unit,
      value: (/** @type {Change} */ change) => change[side],
      render: (/** @type {Change} */ change) => (change[side] === undefined ? muted("unknown") : undefined),
    })),
    {
      title: "Change",
      unit,
      value: (change) => change.difference,
      render: (change) => signed(change.difference, unit),
      bar: ({ difference = 0 }) => (difference > 0 ? "danger" : { series: 2 }),
    },
  ];
  const table = createTable(session, { name: `${title}, by change`, columns, limit: 6 });
  table.show(changes);
  const rest = unlisted > 0 ? ` ${count(unlisted)} more changed less.` : "";
  return card(cardHeading({ title, explanation: `By change in ${measure}.${rest}` }, "h3"), table.element);
}

/** A path with its own name first, so that a narrow column cuts off only its parents. @param {string} path */
function lastFirst(path) {
  const [name, ...parents] = path.split(" > ").reverse();
  return [name, parents.length > 0 && muted(` in ${parents.join(" in ")}`)];
}
