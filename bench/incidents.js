// Many requests, many replicas, and a large log that is followed.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium, ready, stat, statBecomes } from "../tests/browser/support.js";
import { cachedFile, MEGABYTE, readSeed } from "./files.js";
import { hotspotLog } from "./inputs.js";
import { beginTable, printFact, printRow } from "./results.js";
import { bestOf, GCLENS, peakMegabytes, run } from "./timing.js";

const START_MS = Date.UTC(2026, 2, 4);

export default async function measure() {
  const scratch = fs.mkdtempSync(join(tmpdir(), "gclens-bench-"));
  const browser = await launchChromium();
  beginTable("Requests, fleets and following");
  try {
    await requests();
    await fleet(scratch, browser);
    for (const shape of /** @type {const} */ (["detailed", "terse"])) await follow(shape, scratch, browser);
  } finally {
    await browser.close();
    fs.rmSync(scratch, { recursive: true });
  }
}

/** A request every 2 ms, and a pause of 200 ms every 10 s that holds a hundred. @param {number} count */
function served(count) {
  const log = cachedFile(`served-${count}.log`, (output) => {
    for (let id = 0; id * 5000 <= count; id++) {
      const ms = 10_000 * id + 200;
      const stamp = `[${new Date(START_MS + ms).toISOString()}][${(ms / 1000).toFixed(3)}s][info][gc]`;
      output.write(`${stamp} GC(${id}) Pause Young (Normal) (G1 Evacuation Pause) 60M->9M(96M) 200.000ms\n`);
    }
    return {};
  });
  const results = cachedFile(`served-${count}.jtl`, (output) => {
    output.write("timeStamp,elapsed,label,responseCode,success\n");
    for (let at = 0; at < count; at++) {
      const waitMs = Math.max(0, 200 - ((2 * at) % 10_000));
      output.write(`${START_MS + 2 * at},${waitMs + 1 + (at % 7)},/item/${at % 50},200,true\n`);
    }
    return {};
  });
  const command = [GCLENS, "report", "--json", log.path, "--requests", results.path, "--slow", "100ms"];
  const task = () => {
    const timed = run(command);
    const found = JSON.parse(timed.stdout).runs[0].requests;
    assert.deepEqual([found.count, found.slow_in_pauses], [count, found.slow_count]);
    return timed;
  };
  return { command, task, bytes: results.bytes };
}

async function requests() {
  const [many, few] = [served(10e6), served(1e6)];
  const [large, small] = await bestOf([many.task, few.task], 3);
  const what = "10 million requests against 1 million";
  printRow({ what, measured: large.ms, floor: small.ms, unit: "ms", atMost: 12 });
  printRow({
    what: "10 million requests, peak memory against the file",
    measured: peakMegabytes(many.command),
    floor: many.bytes / MEGABYTE,
    unit: "MB",
    atMost: 0.5,
  });
}

/**
 * @param {string} scratch
 * @param {import("playwright-core").Browser} browser
 */
async function fleet(scratch, browser) {
  const seeds = ["01", "07"].map((pod) => readSeed(`tests/fixtures/fleet/shop-${pod}/gc.log.gz`));
  const [all, fifth, tenth] = [5000, 1000, 500].map((count) => {
    for (let pod = 0; pod < count; pod++) {
      const folder = join(scratch, `${count}/pod-${pod}`);
      fs.mkdirSync(folder, { recursive: true });
      // Logs with the same lines are copies of one process's.
      const later = (/** @type {string} */ stamp) =>
        new Date(Date.parse(`${stamp}Z`) + 500 * pod).toISOString().slice(0, -1);
      fs.writeFileSync(
        join(folder, "gc.log"),
        seeds[Number(pod === 7)].replace(/(?<=^\[)\d{4}-[\d-]+T[\d:.]+/gm, later),
      );
    }
    return join(scratch, String(count));
  });
  const task = (/** @type {string} */ folder) => () => {
    const timed = run([GCLENS, "fleet", folder]);
    assert.match(timed.stdout, /^pod-7 is the one outlier/);
    return timed;
  };
  const [large, small] = await bestOf([task(all), task(tenth)], 3);
  printRow({
    what: "5,000 replicas against 500",
    measured: large.ms,
    floor: small.ms,
    unit: "ms",
    atMost: 12,
  });
  const mebibytes = (peakMegabytes([GCLENS, "fleet", "--json", all]) * MEGABYTE) / 2 ** 20;
  const goal = { target: "at most 500", isMet: mebibytes <= 500 };
  printFact("5,000 replicas, peak memory", `${Math.round(mebibytes)} MiB`, goal);
  await viewed([fifth], browser, async (page, loadMs) => {
    const isMet = await page.getByText("pod-7 is the one outlier of 1,000").isVisible();
    printFact("1,000 replicas in the page", `${(loadMs / 1000).toFixed(1)} s`, { target: "opens", isMet });
  });
}

/**
 * @param {string[]} args of `gclens view`
 * @param {import("playwright-core").Browser} browser
 * @param {(page: import("playwright-core").Page, loadMs: number, pid: number) => Promise<void>} work
 */
async function viewed(args, browser, work) {
  const server = spawn(GCLENS, ["view", "--no-open", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const page = await browser.newPage();
  try {
    const [url] = await once(createInterface(server.stdout), "line");
    const start = performance.now();
    await page.goto(url);
    await ready(page);
    await work(page, performance.now() - start, server.pid ?? 0);
  } finally {
    server.kill();
    await page.close();
  }
}

/**
 * The last lines of a large log are held back, and then added a pause at a time.
 * @param {"detailed" | "terse"} shape
 * @param {string} scratch
 * @param {import("playwright-core").Browser} browser
 */
async function follow(shape, scratch, browser) {
  const [whole, path] = [fs.readFileSync(hotspotLog(shape, 200).path), join(scratch, `${shape}.log`)];
  const cut = whole.indexOf("\n", whole.length - 50_000) + 1;
  const additions = whole.toString("latin1", cut).split(/(?<=Pause .*\dms\n)/);
  fs.writeFileSync(path, whole.subarray(0, cut));
  await viewed(["--follow", path], browser, async (page, loadMs, pid) => {
    const updates = [];
    for (const lines of additions.slice(0, 7)) {
      await sleep(1500);
      const [count, start] = [await stat(page, "pauses.count"), performance.now()];
      fs.appendFileSync(path, lines);
      await statBecomes(page, "pauses.count", count + 1);
      updates.push(performance.now() - start);
    }
    const measured = updates.toSorted((a, b) => a - b)[updates.length >> 1];
    printRow({ what: `${shape}, 200 MB, a new pause against the load`, measured, floor: loadMs, unit: "ms" });
    const slowest = Math.max(...updates);
    const goal = { target: "at most 2 s", isMet: slowest <= 2000 };
    printFact(`${shape}, 200 MB, the slowest new pause`, `${Math.round(slowest)} ms`, goal);
    if (process.platform !== "linux") return;
    const cpuMs = () => {
      const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
      return 10 * (Number(fields[13]) + Number(fields[14]));
    };
    const before = cpuMs();
    await sleep(5000);
    const what = `${shape}, the idle server's CPU against the time`;
    printRow({ what, measured: cpuMs() - before, floor: 5000, unit: "ms", atMost: 0.01 });
  });
}
