/** @import { Section } from "../index.js" */

/** @type {Section[]} */
export const arenasSections = [];
