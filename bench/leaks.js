// The scorecard of the leak test, on recorded runs whose truth is known.

import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beginTable, printFact } from "./results.js";
import { reportCommand, run } from "./timing.js";

export default async function measure() {
  beginTable("Is it leaking?");
  for (const [kind, right, wrong] of [
    ["leaking", "fired", "clear"],
    ["healthy", "clear", "fired"],
  ]) {
    const folder = fileURLToPath(new URL(`leaks/${kind}/`, import.meta.url));
    const answers = readdirSync(folder).map((name) => answerOf(folder + name));
    const [rights, wrongs] = [right, wrong].map((it) => answers.filter((answer) => answer === it).length);
    const of = (/** @type {number} */ count) => `${count} of ${answers.length}`;
    printFact(`${kind} runs: ${right}`, of(rights), { target: "90%", isMet: rights >= 0.9 * answers.length });
    printFact(`${kind} runs: ${wrong}`, of(wrongs), { target: "none", isMet: wrongs === 0 });
  }
}

/** @param {string} path */
function answerOf(path) {
  /** @type {{ name: string, status: string }[]} */
  const findings = JSON.parse(run(reportCommand(path)).stdout).runs[0].findings;
  return findings.find(({ name }) => name === "live-set-growth")?.status;
}
