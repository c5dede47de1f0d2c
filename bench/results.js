// Prints results as Markdown tables, each row as soon as it is known.

/**
 * @typedef {object} Row
 * @property {string} what
 * @property {number} measured
 * @property {number} floor What it is held against, measured in the same run.
 * @property {string} unit Of both: `ms`, `MB`, `MB/s`.
 * @property {number} [atMost] The target for measured over floor.
 * @property {number} [atLeast]
 */

const COLUMNS = ["what", "measured", "floor", "ratio", "target", "result"];
const WIDTHS = [58, 12, 12, 6, 12, 6];

/** @param {string} title */
export function beginTable(title) {
  console.log(`\n### ${title}\n`);
  printCells(COLUMNS);
  printCells(WIDTHS.map((width) => "-".repeat(width)));
}

/**
 * A missed target makes the benchmark exit with 1.
 * @param {Row} row
 */
export function printRow({ what, measured, floor, unit, atMost, atLeast }) {
  const ratio = measured / floor;
  const cells = [what, `${rounded(measured)} ${unit}`, `${rounded(floor)} ${unit}`, ratio.toFixed(2)];
  if (atMost !== undefined) cells.push(`at most ${atMost}`, verdict(ratio <= atMost));
  else if (atLeast !== undefined) cells.push(`at least ${atLeast}`, verdict(ratio >= atLeast));
  printCells(cells);
}

/**
 * A row with no floor, such as that a file opens.
 * @param {string} what
 * @param {string} measured
 * @param {{ target: string, isMet: boolean }} [goal]
 */
export function printFact(what, measured, goal) {
  printCells([what, measured, "", "", ...(goal ? [goal.target, verdict(goal.isMet)] : [])]);
}

/** @param {boolean} isMet */
function verdict(isMet) {
  if (!isMet) process.exitCode = 1;
  return isMet ? "met" : "MISSED";
}

/** @param {number} value */
function rounded(value) {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

/** @param {string[]} cells */
function printCells(cells) {
  console.log(`| ${WIDTHS.map((width, at) => (cells[at] ?? "").padEnd(width)).join(" | ")} |`);
}
