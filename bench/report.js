// `gclens report --json` on large HotSpot logs, against only searching them.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MEGABYTE } from "./files.js";
import { OTHER_LOGS, stretchedTrace } from "./formats.js";
import { FIVE_MILLION_PAUSES_MB, hotspotLog } from "./inputs.js";
import { beginTable, printRow } from "./results.js";
import { bestOf, peakMegabytes, reportCommand, run } from "./timing.js";

const MEGABYTES = 200;
const TARGETS = { detailed: { time: 1.5, memory: 0.12 }, terse: { time: 3, memory: 0.35 } };

export default async function measure() {
  beginTable("The command");
  for (const shape of /** @type {const} */ (["detailed", "terse"])) {
    await againstGrep(shape);
    await atTenTimes(shape);
    await againstGzip(shape);
  }
  await againstOneCore();
  await mmuAgainstLoad("terse");
  await mmuAgainstLoad("even");
  await atTenTimesTheRuns("restarts in one file", 10_000, writeRestarts);
  await atTenTimesTheRuns("replicas of three files each", 5_000, writeReplicas);
}

/**
 * The header and three pauses of a JVM that began `index` minutes after the first.
 * @param {number} index
 */
function linesOfJvm(index) {
  const stamp = (/** @type {number} */ seconds) =>
    `[${new Date(Date.UTC(2026, 2, 4, 0, index, seconds)).toISOString()}][${seconds}.000s][info][gc]`;
  const pause = (/** @type {number} */ number) =>
    `${stamp(2 * number + 2)} GC(${number}) Pause Young (Normal) (G1 Evacuation Pause) 60M->10M(96M) 5.000ms\n`;
  return [`${stamp(0)} Using G1\n${pause(0)}`, pause(1), pause(2)];
}

/**
 * @param {string} folder
 * @param {number} count
 */
function writeRestarts(folder, count) {
  const jvms = Array.from({ length: count }, (_, index) => linesOfJvm(index).join(""));
  writeFileSync(join(folder, "pod.log"), jvms.join(""));
}

/**
 * @param {string} folder
 * @param {number} count
 */
function writeReplicas(folder, count) {
  for (let index = 0; index < count; index++) {
    const pod = join(folder, `pod-${index}`);
    mkdirSync(pod);
    for (const [part, text] of linesOfJvm(index).entries()) writeFileSync(join(pod, `gc.log.${part}`), text);
  }
}

/**
 * @param {string} what
 * @param {number} runs
 * @param {(folder: string, count: number) => void} write
 */
async function atTenTimesTheRuns(what, runs, write) {
  const root = mkdtempSync(join(tmpdir(), "gclens-bench-"));
  try {
    const tasks = [runs, runs / 10].map((count) => {
      const folder = join(root, String(count));
      mkdirSync(folder);
      write(folder, count);
      return () => {
        const timed = run(reportCommand(folder));
        assert.equal(JSON.parse(timed.stdout).runs.length, count, what);
        return timed;
      };
    });
    const [large, small] = await bestOf(tasks, 3);
    const title = `${runs} ${what} against ${runs / 10}`;
    printRow({ what: title, measured: large.ms, floor: small.ms, unit: "ms", atMost: 12 });
  } finally {
    rmSync(root, { recursive: true });
  }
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

/** What parts of one file bring, and what separate files do. */
async function againstOneCore() {
  if (process.platform !== "linux") return;
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1] ?? "0";
  /** @type {(format: string) => [string, string[]]} */
  const oneFile = (format) => [`${format}, 100 MB`, [stretchedTrace(format, 100).path]];
  /** @type {[string, string[]][]} */
  const loads = [
    [`detailed, ${MEGABYTES} MB`, [hotspotLog("detailed", MEGABYTES).path]],
    [`terse, ${MEGABYTES} MB`, [hotspotLog("terse", MEGABYTES).path]],
    ...["hotspot-legacy, terse", "openj9-verbosegc", "go-gctrace", "v8-trace-gc"].map(oneFile),
    ...["spidermonkey-text", "spidermonkey-profile", "android-art, sparse", "events"].map(oneFile),
    ["four other runtimes' logs of 30 MB", OTHER_LOGS.map((format) => stretchedTrace(format, 30).path)],
  ];
  for (const [name, [first, ...more]] of loads) {
    const command = [...reportCommand(first), ...more];
    const [all, one] = await bestOf([() => run(command), () => run(["taskset", "-c", core, ...command])]);
    assert.ok(all.stdout === one.stdout, `${name}: the reports differ`);
    printRow({ what: `${name}, all cores against one`, measured: all.ms, floor: one.ms, unit: "ms" });
  }
}

/** @param {"terse" | "even"} shape */
async function mmuAgainstLoad(shape) {
  const log = hotspotLog(shape, FIVE_MILLION_PAUSES_MB);
  const [{ ms, stderr }] = await bestOf([() => checkedReport(log, { GCLENS_INTERNAL_TIME_MMU: "1" })], 3);
  const mmuMs = Number.parseFloat(stderr);
  const what = `${shape}, MMU of ${(log.pauses / 1e6).toFixed(1)} million pauses against all else`;
  printRow({ what, measured: mmuMs, floor: ms - mmuMs, unit: "ms", atMost: 0.25 });
}
