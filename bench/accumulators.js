// The event stream's accumulators at two sizes, ten times apart: time and peak memory.

import assert from "node:assert/strict";
import { cachedFile } from "./files.js";
import { beginTable, printRow } from "./results.js";
import { bestOf, peakMegabytes, reportCommand, run } from "./timing.js";

/**
 * @typedef {object} Workload
 * @property {number} steps At the larger size.
 * @property {(step: number) => object[]} events
 * @property {object[]} [opening]
 * @property {(run: any) => number} count It comes to the number of steps.
 * @property {number} memoryGrowth At most, at ten times the steps.
 */

/** n log n grows 12 times from 100,000 to a million, and at that size the caches no longer hold it. */
const TIME_GROWTH = 15;
/** Spreads steps over the numbers below 2^32, none twice. */
const scattered = (/** @type {number} */ step) => Math.imul(step, 0x9e3779b1) >>> 0;
const address = (/** @type {number} */ step) => `0x${scattered(step).toString(16)}0`;
const stack = (/** @type {number} */ step) => [`make_${step % 97}`, `caller_${step % 11}`, "main"];
const allocation = (/** @type {number} */ step) => ({
  ev: "alloc",
  address: address(step),
  asked: 40,
  stack: stack(step),
});
const range = (/** @type {number} */ step) => ({ id: 1, offset: 8192 * scattered(step), size: 4096 });
const tagged = (/** @type {number} */ step) => ({
  ev: "file_alloc",
  ...range(step),
  tag: "heap",
  stack: stack(step),
});
const OPEN_FILE = [{ ev: "file_open", id: 1, name: "heap" }];
const FEW = 1000;

/** @type {Record<string, Workload>} */
const WORKLOADS = {
  "slices and phases, 10 million events": {
    steps: 2.5e6,
    events: (step) => [
      { ev: "slice_begin", t: 10 * step, reason: "heap is full" },
      { ev: "phase_begin", t: 10 * step, name: step % 4 < 3 ? "mark" : "sweep" },
      { ev: "phase_end", t: 10 * step + 0.5 },
      { ev: "slice_end", t: 10 * step + 1 + (step % 7) / 4, more: step % 4 < 3 },
    ],
    count: (run) => run.pauses.count,
    memoryGrowth: 12,
  },
  "arenas, 10 million events, few live": {
    steps: 2.5e6,
    events: (id) => [
      { ev: "arena_begin", id, name: "parser" },
      { ev: "arena_add", id, request_count: 1, request_bytes: 40, allocated_bytes: 4096 },
      { ev: "arena_reset", id },
      { ev: "arena_end", id },
    ],
    count: (run) => run.arenas.all[0].count,
    memoryGrowth: 1.5,
  },
  "blocks, 10 million events, few live": {
    steps: 5e6,
    events: (step) => [
      allocation(step),
      ...(step < FEW ? [] : [{ ev: "free", address: address(step - FEW) }]),
    ],
    count: (run) => run.allocations.total_count,
    memoryGrowth: 1.5,
  },
  "blocks, a million live": {
    steps: 1e6,
    events: (step) => [allocation(step)],
    count: (run) => run.allocations.live_count,
    memoryGrowth: 12,
  },
  "ranges, a million live": {
    steps: 1e6,
    opening: OPEN_FILE,
    events: (step) => [tagged(step)],
    count: (run) => run.native[0].committed_bytes / 4096,
    memoryGrowth: 12,
  },
};

export default async function measure() {
  beginTable("Accumulators, against a tenth of the size");
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    const streams = [workload.steps, workload.steps / 10].map((steps) => stream(name, steps));
    const tasks = streams.map(({ path, steps }) => () => {
      const timed = run(reportCommand(path));
      assert.equal(workload.count(JSON.parse(timed.stdout).runs[0]), steps, path);
      return timed;
    });
    const [large, small] = await bestOf(tasks, 2);
    printRow({ what: name, measured: large.ms, floor: small.ms, unit: "ms", atMost: TIME_GROWTH });
    const [measured, floor] = streams.map(({ path }) => peakMegabytes(reportCommand(path)));
    printRow({ what: `${name}: peak memory`, measured, floor, unit: "MB", atMost: workload.memoryGrowth });
  }
}

/**
 * @param {string} name
 * @param {number} steps
 */
function stream(name, steps) {
  const { opening = [], events } = WORKLOADS[name];
  return cachedFile(`${name.split(/\W/)[0]}-${steps}.jsonl`, (output) => {
    const write = (/** @type {object} */ event) => output.write(`${JSON.stringify(event)}\n`);
    [{ gclens: 1, name }, ...opening].forEach(write);
    for (let step = 0; step < steps; step++) events(step).forEach(write);
    return { steps };
  });
}
