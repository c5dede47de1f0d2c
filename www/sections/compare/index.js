/** @import { Section } from "../index.js" */

/** @type {Section[]} */
export const compareSections = [];

/**
 * @param {import("../../app/shell.js").Shell} _shell
 * @param {import("../../app/session.js").Session} _session
 * @returns {HTMLElement | undefined}
 */
export function compareButton(_shell, _session) {
  return undefined;
}
