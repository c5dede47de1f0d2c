// `gclens report --json` on large HotSpot logs, against only searching them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { MEGABYTE } from "./files.js";
import { FIVE_MILLION_PAUSES_MB, hotspotLog } from "./inputs.js";
import { beginTable, printRow } from "./results.js";
import { bestOf, peakMegabytes, reportCommand, run } from "./timing.js";

const MEGABYTES = 200;
const TARGETS = { detailed: { time: 2.5, memory: 0.3 }, terse: { time: 5, memory: 0.8 } };

export default async function measure() {
  beginTable("The command");
  for (const shape of /** @type {const} */ (["detailed", "terse"])) {
    await againstGrep(shape);
    await atTenTimes(shape);
    await againstGzip(shape);
  }
  await mmuAgainstLoad("terse");
  await mmuAgainstLoad("even");
}

/**
 * @param {{ path: string, pauses: number }} log
 * @param {Record<string, string>} [environment]
 */
function checkedReport({ path, pauses }, environment) {
  const timed = run(reportCommand(path), environment);
  assert.equal(JSON.parse(timed.stdout).runs[0].pauses.count, pauses, path);
  return timed;
}

/** @param {keyof TARGETS} shape */
async function againstGrep(shape) {
  const log = hotspotLog(shape, MEGABYTES);
  const [ours, grep] = await bestOf([() => checkedReport(log), () => run(["grep", "-c", "Pause", log.path])]);
  const { time, memory } = TARGETS[shape];
  const what = `${shape}, ${MEGABYTES} MB, against grep`;
  printRow({ what, measured: ours.ms, floor: grep.ms, unit: "ms", atMost: time });
  printRow({
    what: `${shape}, peak memory against the file's size`,
    measured: peakMegabytes(reportCommand(log.path)),
    floor: log.bytes / MEGABYTE,
    unit: "MB",
    atMost: memory,
  });
}

/** @param {keyof TARGETS} shape */
async function atTenTimes(shape) {
  const logs = [10 * MEGABYTES, MEGABYTES].map((megabytes) => hotspotLog(shape, megabytes));
  const tasks = logs.map((log) => () => checkedReport(log));
  const [large, small] = await bestOf(tasks, 3);
  const what = `${shape}, ${10 * MEGABYTES} MB against ${MEGABYTES} MB`;
  printRow({ what, measured: large.ms, floor: small.ms, unit: "ms", atMost: 12 });
}

/** @param {keyof TARGETS} shape */
async function againstGzip(shape) {
  const log = hotspotLog(shape, MEGABYTES);
  const path = `${log.path}.gz`;
  if (!existsSync(path)) run(["gzip", "--keep", log.path]);
  const unpack = () => run(["sh", "-c", 'gzip -dc "$0" >/dev/null', path]);
  const [ours, gzip] = await bestOf([() => checkedReport({ ...log, path }), unpack], 3);
  printRow({ what: `${shape}, gzipped, against gzip -dc`, measured: ours.ms, floor: gzip.ms, unit: "ms" });
}

/** @param {"terse" | "even"} shape */
async function mmuAgainstLoad(shape) {
  const log = hotspotLog(shape, FIVE_MILLION_PAUSES_MB);
  const [{ ms, stderr }] = await bestOf([() => checkedReport(log, { GCLENS_INTERNAL_TIME_MMU: "1" })], 3);
  const mmuMs = Number.parseFloat(stderr);
  const what = `${shape}, MMU of ${(log.pauses / 1e6).toFixed(1)} million pauses against all else`;
  printRow({ what, measured: mmuMs, floor: ms - mmuMs, unit: "ms", atMost: 0.25 });
}
