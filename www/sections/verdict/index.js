/** @import { Section } from "../index.js" */

/** @type {Section[]} */
export const verdictSections = [];

/** @type {Section[]} */
export const leakSections = [];
