// The page in Chromium: loading against only reading the file, redrawing, and the site's size.

import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";
import { siteFile } from "../tests/browser/engine-in-node.js";
import { launchChromium, pretendCores, serveSite } from "../tests/browser/support.js";
import { filesOf, PARTS } from "../www/engine/parts.js";
import { OTHER_LOGS, stretchedTrace } from "./formats.js";
import { gesture, timeLoad, timeRead } from "./in-page.js";
import { FIVE_MILLION_PAUSES_MB, hotspotLog } from "./inputs.js";
import { beginTable, printFact, printRow } from "./results.js";
import { bestOf } from "./timing.js";

/** @import { Page } from "playwright-core" */
/** @import { Part } from "../www/engine/parts.js" */
/** @typedef {<T>(work: (page: Page) => Promise<T>, waitMs?: number, cores?: number) => Promise<T>} InPage */
/** @typedef {{ path: string | string[], pauses?: number }} Log */

/** How long the page is open before a file is chosen. It warms the engine up meanwhile. */
const CHOOSING_MS = 2000;

export default async function measure() {
  const [browser, site] = [await launchChromium(), await serveSite()];
  /** @type {InPage} */
  async function inPage(work, waitMs = CHOOSING_MS, cores = undefined) {
    // The floor is read by a worker that the page's policy would not allow.
    const page = await browser.newPage({
      viewport: { width: 1360, height: 900 },
      bypassCSP: true,
      serviceWorkers: cores ? "block" : "allow",
    });
    if (cores) await pretendCores(page, cores);
    page.setDefaultTimeout(600_000);
    await page.goto(site.url);
    await page.locator(".recording dl").waitFor();
    await page.waitForTimeout(waitMs);
    return work(page).finally(() => page.close());
  }
  try {
    beginTable("The page");
    measureSize();
    await measureLoads(inPage);
    await measureCores(inPage);
    await measureRedraws(inPage);
    await measureLargest(inPage);
  } finally {
    await browser.close();
    site.close();
  }
}

function measureSize() {
  const gzipped = (/** @type {string} */ file) => gzipSync(siteFile(file), { level: 9 }).length;
  const page = ["index.html", "page.js", "page.css", "engine.js"];
  const engine = (/** @type {Part[]} */ ...parts) => [
    ...page,
    "worker.js",
    "worker-offline.js",
    ...filesOf(parts),
  ];
  /** @type {[string, string[], number?][]} */
  const visits = [
    ["the empty page", page, 100],
    ["a short link with a shortened report", engine("link"), 800],
    ["a link with a whole trace", engine("link", "analysis"), 800],
    ["a HotSpot log", engine(...PARTS.log, "log"), 1200],
    ["any other text", engine(...PARTS.formats, "formats")],
    ["a binary recording", engine(...PARTS.binary, "binary")],
  ];
  for (const [what, files, most] of visits) {
    const bytes = files.reduce((sum, file) => sum + gzipped(file), 0);
    const goal = most ? { target: `at most ${most}`, isMet: bytes <= 1000 * most } : undefined;
    printFact(`${what}, gzipped file by file`, `${Math.round(bytes / 1000)} KB`, goal);
  }
}

/**
 * Chooses a file once `timer` is listening, and returns what that measured.
 * @template T
 * @param {Page} page
 * @param {string | string[]} path
 * @param {() => Promise<T>} timer runs in the page
 */
async function choose(page, path, timer) {
  const pending = await page.evaluateHandle(`({ result: (${timer})() })`);
  await page.locator("input[type=file]").setInputFiles(path);
  return /** @type {T} */ (await pending.evaluate(({ result }) => result));
}

/**
 * @param {Page} page
 * @param {Log} log
 */
async function load(page, { path, pauses }) {
  const result = await choose(page, path, timeLoad);
  if (result.error) throw new Error(result.error);
  if (pauses !== undefined && result.pauses !== pauses)
    throw new Error(`${path}: ${result.pauses} pauses, not ${pauses}`);
  return result;
}

/** @param {InPage} inPage */
async function measureLoads(inPage) {
  for (const [shape, atMost] of /** @type {const} */ ([
    ["detailed", 3],
    ["terse", 5],
  ])) {
    const [large, small] = [hotspotLog(shape, 300), hotspotLog(shape, 30)];
    const [loaded, read, tenth, atOnce] = await bestOf(
      [
        () => inPage((page) => load(page, large)),
        () => inPage((page) => choose(page, large.path, timeRead)),
        () => inPage((page) => load(page, small)),
        () => inPage((page) => load(page, large), 0),
      ],
      3,
    );
    printRow({
      what: `${shape}, 300 MB to drawn charts, against reading`,
      measured: loaded.ms,
      floor: read.ms,
      unit: "ms",
      atMost,
    });
    printRow({
      what: `${shape}, the same, chosen as the page opens`,
      measured: atOnce.ms,
      floor: read.ms,
      unit: "ms",
      atMost,
    });
    printRow({
      what: `${shape}, 300 MB against 30 MB`,
      measured: loaded.ms,
      floor: tenth.ms,
      unit: "ms",
      atMost: 12,
    });
  }
}

/**
 * What separate files bring, and what parts of one do. The page starts helpers from three cores up.
 * @param {InPage} inPage
 */
async function measureCores(inPage) {
  /** @type {[string, Log][]} */
  const loads = [
    ["four other runtimes' logs of 30 MB", { path: OTHER_LOGS.map((name) => stretchedTrace(name, 30).path) }],
    ["JDK 8, terse, 100 MB", stretchedTrace("hotspot-legacy, terse", 100)],
  ];
  for (const [what, log] of loads) {
    const on = (/** @type {number} */ cores) => () => inPage((page) => load(page, log), CHOOSING_MS, cores);
    const [all, one] = await bestOf([on(Math.max(availableParallelism(), 3)), on(1)], 3);
    if (all.pauses !== one.pauses) throw new Error(`${what}: ${all.pauses} pauses, not ${one.pauses}`);
    printRow({ what: `${what}, with helpers against without`, measured: all.ms, floor: one.ms, unit: "ms" });
  }
}

/** @param {InPage} inPage */
async function measureRedraws(inPage) {
  /** @param {Log} log */
  const redraw = (log) =>
    inPage(async (page) => {
      const { longestTask } = await load(page, log);
      await page.locator("[data-chart=timeline]").scrollIntoViewIfNeeded();
      const result = await page.evaluate(gesture);
      return { ...result, longestTask: Math.max(longestTask, result.longestTask) };
    });
  const many = await redraw(hotspotLog("terse", FIVE_MILLION_PAUSES_MB));
  const few = await redraw(hotspotLog("terse", 0.5));
  printRow({
    what: "a redraw, 5 million pauses against 5,000",
    measured: many.ms,
    floor: few.ms,
    unit: "ms",
    atMost: 2,
  });
  printRow({
    what: "frames a second, 5 million pauses against 5,000",
    measured: many.fps,
    floor: few.fps,
    unit: "fps",
  });
  const longest = many.longestTask === 0 ? "none" : `${Math.round(many.longestTask)} ms`;
  printFact("main-thread tasks over 50 ms, 5 million pauses", longest, {
    target: "none",
    isMet: many.longestTask === 0,
  });
}

/** @param {InPage} inPage */
async function measureLargest(inPage) {
  /** @type {[string, () => Log][]} */
  const logs = [
    ["detailed, 2 GB, exact count", () => hotspotLog("detailed", 2000)],
    ["terse, 2 GB, exact count", () => hotspotLog("terse", 2000)],
    ["Chrome trace, 1 GB", () => stretchedTrace("chrome-trace", 1000)],
  ];
  for (const [what, make] of logs) {
    const log = make();
    const { ms } = await inPage((page) => load(page, log));
    printFact(what, `${(ms / 1000).toFixed(1)} s`, { target: "opens", isMet: true });
  }
}
