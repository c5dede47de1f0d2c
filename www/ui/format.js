// Numbers as people read them. The engine words them, as it does for charts, tables and the command.

import { askNow } from "../engine/assets.js";

export const duration = (/** @type {number} */ ms) => askNow("format", ["ms", ms]);
export const bytes = (/** @type {number} */ size) => askNow("format", ["bytes", size]);
export const percent = (/** @type {number} */ share) => askNow("format", ["share", share]);
export const count = (/** @type {number} */ value) => askNow("format", ["count", value]);

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}
