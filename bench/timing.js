// Runs commands and takes their wall time and peak memory.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const GCLENS = fileURLToPath(new URL("../target/release/gclens", import.meta.url));

/** @typedef {{ ms: number, stdout: string, stderr: string }} Timed */

/**
 * The output goes to a pipe, since grep stops at its first match when it writes to /dev/null.
 * @param {string[]} command
 * @param {Record<string, string>} [environment]
 * @returns {Timed}
 */
export function run([program, ...args], environment = {}) {
  const env = { ...process.env, LC_ALL: "C", ...environment };
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { env, maxBuffer: 2 ** 29 });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return { ms, stdout: stdout.toString(), stderr: stderr.toString() };
}

/** @param {string} path */
export function reportCommand(path) {
  return [GCLENS, "report", "--json", path];
}

/**
 * The quickest try of each task. The tasks take turns, so that a busy moment spoils no one alone.
 * @template {{ ms: number }} T
 * @param {(() => T | Promise<T>)[]} tasks
 * @returns {Promise<T[]>}
 */
export async function bestOf(tasks, tries = 5) {
  /** @type {T[]} */
  const best = [];
  for (let round = 0; round < tries; round++) {
    for (const [at, task] of tasks.entries()) {
      const result = await task();
      if (round === 0 || result.ms < best[at].ms) best[at] = result;
    }
  }
  return best;
}

/**
 * The command's largest resident size, in units of 10^6 bytes.
 * @param {string[]} command
 */
export function peakMegabytes(command) {
  const isMac = process.platform === "darwin";
  const { stderr } = run(["/usr/bin/time", isMac ? "-l" : "-v", ...command]);
  const size = Number(stderr.match(/^.*maximum resident set size.*$/im)?.[0].match(/\d+/)?.[0]);
  return (size * (isMac ? 1 : 1024)) / 1e6;
}
