/** @import { Section } from "../../app/section.js" */

import { createLeak } from "./leak.js";
import { createVerdict } from "./verdict.js";

/** @type {Section[]} */
export const verdictSections = [
  {
    id: "verdict",
    title: "Verdict",
    applies: ({ report }) => report.findings ?? report.pause_goal_ms,
    create: createVerdict,
  },
];

/** @type {Section[]} */
export const leakSections = [
  { id: "leak", title: "Leak", applies: ({ report }) => report.leak, create: createLeak },
];
