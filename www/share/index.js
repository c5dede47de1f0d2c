/** @import { Session } from "../app/session.js" */
/** @import { Section } from "../sections/index.js" */

/** @type {Section[]} */
export const shareSections = [];

/**
 * @param {Session} _session
 * @returns {HTMLElement | undefined}
 */
export function shareButton(_session) {
  return undefined;
}

/**
 * @param {Session} _session
 * @returns {HTMLElement[]}
 */
export function exportItems(_session) {
  return [];
}
