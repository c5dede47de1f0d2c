// The style sheet's colours, for the engine to draw with and for swatches beside text.

/** @import { Swatch, Theme } from "../engine/types.js" */

import { el } from "./dom.js";

const SERIES = 7;
export const darkMode = matchMedia("screen and (prefers-color-scheme: dark)");

/** @type {Map<boolean, Theme>} */
const themes = new Map();

/** @returns {Theme} */
export function theme() {
  const known = themes.get(darkMode.matches);
  if (known) return known;
  const style = getComputedStyle(document.documentElement);
  const color = (/** @type {string} */ name) =>
    Number.parseInt(style.getPropertyValue(`--${name}`).trim().slice(1), 16);
  const read = {
    background: color("surface"),
    text: color("text"),
    muted: color("muted"),
    grid: color("grid"),
    accent: color("accent"),
    danger: color("series-danger"),
    occupancy: color("occupancy"),
    rest: color("series-rest"),
    series: Array.from({ length: SERIES }, (_, slot) => color(`series-${slot}`)),
    phases: Array.from({ length: SERIES }, (_, slot) => color(`series-phase-${slot}`)),
  };
  themes.set(darkMode.matches, read);
  return read;
}

/** @param {Swatch | number} color a role, or 0xRRGGBB */
export function cssColor(color) {
  if (typeof color === "number") return `#${color.toString(16).padStart(6, "0")}`;
  const name = typeof color === "string" ? color : "phase" in color ? `phase-${color.phase}` : color.series;
  return `var(--series-${name}, var(--series-rest))`;
}

/** @param {Swatch | number} color */
export function swatch(color) {
  const element = el("span", { class: "swatch" });
  element.style.setProperty("--color", cssColor(color));
  return element;
}
