// Makes a long trace from a short one: its body is repeated, with its clocks and ids continued.

import { MEGABYTE } from "./files.js";

/**
 * @typedef {object} Seed
 * @property {string} [head]
 * @property {string} body
 * @property {string} [tail]
 * @property {string} [separator] Goes between two repeats.
 * @property {RegExp[]} [counters] Each matches the whole numbers of one clock or one series of ids,
 *   and has no capturing group. `DATE` keeps step with the first, which then counts seconds.
 * @property {(body: string, repeat: number) => string} [vary] Makes any other change to a repeat.
 */

export const DATE = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/;

/**
 * Writes at least `megabytes`, and says how many times it wrote the body: once at the least.
 * @param {Seed} seed
 * @param {number} megabytes
 * @param {import("./files.js").Output} output
 */
export function stretch(seed, megabytes, output) {
  const { head = "", body, tail = "", separator = "", counters = [], vary = (text) => text } = seed;
  const steps = counters.map((counter) => stepOf(counter === DATE ? counters[0] : counter, body));
  const render = template(body, counters, steps);
  output.write(head + body);
  let repeats = 1;
  for (; output.bytes < megabytes * MEGABYTE; repeats++) {
    output.write(separator + vary(render(repeats), repeats));
  }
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
  const values = (body.match(new RegExp(counter, "gm")) ?? []).map(countOf).sort((a, b) => a - b);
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
    const at = match.slice(1).findIndex(Boolean);
    const [first, print] = [countOf(match[0]), counters[at] === DATE ? dateAt : String];
    return (/** @type {number} */ repeat) => before + print(first + steps[at] * repeat);
  });
  const rest = text.slice(end);
  return (repeat) => slots.map((slot) => slot(repeat)).join("") + rest;
}

/** @param {string} text A number, or a date, which counts seconds. */
function countOf(text) {
  return DATE.test(text) ? Date.parse(`${text}Z`) / 1000 : Number(text);
}

/** @param {number} seconds */
function dateAt(seconds) {
  return new Date(seconds * 1000).toISOString().slice(0, "2000-01-01T00:00:00".length);
}
