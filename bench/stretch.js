// Makes a long trace from a short one: its body is repeated, with its clocks and ids continued.

import { MEGABYTE } from "./files.js";

/**
 * @typedef {object} Seed
 * @property {string} [head]
 * @property {string} body
 * @property {string} [tail]
 * @property {RegExp[]} [counters] Each matches the whole numbers of one clock or one series of ids,
 *   and has no capturing group.
 */

/**
 * Writes at least `megabytes`, and says how many times it wrote the body.
 * @param {Seed} seed
 * @param {number} megabytes
 * @param {import("./files.js").Output} output
 */
export function stretch({ head = "", body, tail = "", counters = [] }, megabytes, output) {
  const steps = counters.map((counter) => stepOf(counter, body));
  const render = template(body, counters, steps);
  output.write(head);
  let repeats = 0;
  while (output.bytes < megabytes * MEGABYTE) output.write(render(repeats++));
  output.write(template(tail, counters, steps)(repeats - 1));
  return repeats;
}

/**
 * Cuts a text into whole lines, so that the body is from the first to the last that match.
 * @param {string} text
 * @param {RegExp} first
 * @param {RegExp} [last]
 */
export function linesBetween(text, first, last = first) {
  const lines = text.split(/(?<=\n)/);
  const start = lines.findIndex((line) => first.test(line));
  const end = lines.findLastIndex((line) => last.test(line)) + 1;
  const [head, body, tail] = [lines.slice(0, start), lines.slice(start, end), lines.slice(end)];
  return { head: head.join(""), body: body.join(""), tail: tail.join("") };
}

/**
 * What a counter gains with each repeat, so that it starts after its last value.
 * @param {RegExp} counter
 * @param {string} body
 */
function stepOf(counter, body) {
  const values = (body.match(new RegExp(counter, "gm")) ?? []).map(Number).sort((a, b) => a - b);
  if (values.length === 0) throw new Error(`the seed has nothing like ${counter}`);
  return values[values.length - 1] - values[0] + 1;
}

/**
 * @param {string} text
 * @param {RegExp[]} counters
 * @param {number[]} steps
 * @returns {(repeat: number) => string}
 */
function template(text, counters, steps) {
  if (counters.length === 0) return () => text;
  const anyCounter = new RegExp(counters.map(({ source }) => `(${source})`).join("|"), "gm");
  let end = 0;
  const slots = [...text.matchAll(anyCounter)].map((match) => {
    const before = text.slice(end, match.index);
    end = match.index + match[0].length;
    return { before, first: Number(match[0]), step: steps[match.slice(1).findIndex(Boolean)] };
  });
  const rest = text.slice(end);
  return (repeat) => slots.map(({ before, first, step }) => before + (first + step * repeat)).join("") + rest;
}
