// Every importer's speed against that of hotspot-unified, and its time at ten times the size.

import assert from "node:assert/strict";
import { MEGABYTE } from "./files.js";
import { countIn, FORMATS, stretchedTrace } from "./formats.js";
import { hotspotLog } from "./inputs.js";
import { beginTable, printRow } from "./results.js";
import { bestOf, reportCommand, run } from "./timing.js";

const MEGABYTES = 100;

export default async function measure() {
  // The quicker of the two shapes, in MB/s.
  const reference = hotspotLog("detailed", MEGABYTES);
  const growth = [];
  beginTable(`Importers, ${MEGABYTES} MB each, against hotspot-unified`);
  for (const name of Object.keys(FORMATS)) {
    const traces = [MEGABYTES, MEGABYTES / 10].map((megabytes) => stretchedTrace(name, megabytes));
    const tasks = traces.map((trace) => () => checkedReport(name, trace));
    const [large, small, unified] = await bestOf([...tasks, () => run(reportCommand(reference.path))], 3);
    const [measured, floor] = [speed(traces[0], large), speed(reference, unified)];
    printRow({ what: name, measured, floor, unit: "MB/s", atLeast: 0.2 });
    growth.push({ what: name, measured: large.ms, floor: small.ms, unit: "ms", atMost: 12 });
  }
  beginTable(`Importers, ${MEGABYTES} MB against ${MEGABYTES / 10} MB`);
  growth.forEach(printRow);
}

/**
 * @param {string} name
 * @param {{ path: string, count: number }} trace
 */
function checkedReport(name, { path, count }) {
  const timed = run(reportCommand(path));
  const report = JSON.parse(timed.stdout);
  assert.equal(countIn(name, report), count, path);
  assert.deepEqual(report.warnings ?? [], [], path);
  return timed;
}

/**
 * @param {{ bytes: number }} file
 * @param {{ ms: number }} timed
 */
function speed({ bytes }, { ms }) {
  return bytes / MEGABYTE / (ms / 1000);
}
