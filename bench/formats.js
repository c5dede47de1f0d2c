// A long trace of every other format, stretched from a test fixture.

import { cachedFile, readSeed } from "./files.js";
import { DATE, linesBetween, stretch } from "./stretch.js";
import { reportCommand, run } from "./timing.js";

/**
 * @typedef {object} Format
 * @property {string} fixture
 * @property {(text: string) => import("./stretch.js").Seed} [seed] Without it the text is repeated.
 * @property {(run: any) => number | undefined} [count] What is checked in a run. Without it, the pauses.
 * @property {boolean} [keepsLast] Each repeat replaces the one before, so the count does not grow.
 */

const snapshots = (/** @type {any} */ run) => (run.native ?? run.free_lists).length;
const liveBytes = (/** @type {any} */ run) => run.allocations?.live_bytes;
const liveArenas = (/** @type {any} */ run) => run.arenas.live.length;
const V8_MILLIS = /(?<=\] +)\d+(?= ms: )/;
const LEGACY_UPTIME = /(?<=^ ?|\+0000: )\d+(?=\.\d{3}: )/;

/** To be loaded together. */
export const OTHER_LOGS = ["v8-trace-gc", "go-gctrace", "hotspot-legacy", "android-art"];

/** @type {Record<string, Format>} */
export const FORMATS = {
  "hotspot-legacy": {
    fixture: "hotspot-legacy/jdk8-parallel-details.log",
    seed: (text) => ({ ...linesBetween(text, DATE), counters: [LEGACY_UPTIME, DATE] }),
  },
  "hotspot-legacy, G1": {
    fixture: "hotspot-legacy/jdk8-g1-verbose.log",
    seed: (text) => ({ ...linesBetween(text, DATE, /stopped/), counters: [LEGACY_UPTIME, DATE] }),
  },
  "hotspot-legacy, terse": {
    fixture: "hotspot-legacy/jdk8-g1-plain.log",
    seed: (text) => ({ ...linesBetween(text, LEGACY_UPTIME), counters: [LEGACY_UPTIME] }),
  },
  "openj9-verbosegc": {
    fixture: "openj9/gencon-unclosed.xml",
    seed: (text) => ({ ...linesBetween(text, /<exclusive-/), counters: [DATE, /(?<= id=")\d+/] }),
  },
  "go-gctrace": {
    fixture: "go/go1.26-forced-with-app-output.log",
    seed: (body) => ({ body, counters: [/(?<= @)\d+/, /(?<=^gc )\d+/] }),
  },
  "v8-trace-gc": {
    fixture: "v8/node20-with-app-output.log",
    seed: (body) => ({ body, counters: [V8_MILLIS] }),
  },
  "v8-trace-gc, nvp": { fixture: "v8/node20-nvp.log", seed: (body) => ({ body, counters: [V8_MILLIS] }) },
  "chrome-trace": {
    fixture: "v8/chromium156-trace.json.gz",
    seed: (text) => {
      const isWork = (/** @type {any} */ event) => event.ph !== "M";
      return { ...listIn(text, (trace) => trace.traceEvents, isWork), counters: [/(?<="ts":)\d+/] };
    },
  },
  "spidermonkey-text": {
    fixture: "spidermonkey/js102-incremental-resets.log",
    seed: (body) => ({ body, counters: [/(?<=^GC\(T\+)\d+/] }),
  },
  "spidermonkey-json": {
    fixture: "spidermonkey/firefox31-long-slices.jsonl",
    seed: (body) => ({ body, counters: [/(?<=timestamp": )\d+/] }),
  },
  "spidermonkey-profile": {
    fixture: "spidermonkey/js102-major-and-minor.txt",
    seed: (text) => {
      const seconds = /(?<= 0x\w+ +)\d+(?=\.\d{6} )/;
      return { body: text.replace(/^.*TOTALS.*\n/gm, ""), counters: [seconds] };
    },
  },
  "firefox-profile": {
    fixture: "spidermonkey/firefox153-profile.json",
    seed: (text) => ({
      ...listIn(text, (profile) => Object.assign(profile, { processes: [] }).threads[0].markers.data),
      counters: [/(?<=\[\d+,(?:[\d.]+,)?)\d+(?=\.\d)/, /(?<="major_gc_number":)\d+/],
    }),
  },
  "android-art": { fixture: "android/android5-time.log", seed: logcatSeed },
  "android-art, sparse": {
    fixture: "android/android5-time.log",
    seed: (text) => logcatSeed(text.replace(/^.*Choreographer.*\n/gm, (line) => line.repeat(100))),
  },
  events: {
    fixture: "events/random.jsonl.gz",
    seed: (text) => {
      const [head, ...lines] = text.split(/(?<=\n)/);
      const body = lines.filter((line) => /"ev": "(slice_|phase_|scc|count|heap)/.test(line)).join("");
      return { head, body, counters: [/(?<="t": )\d+/] };
    },
  },
  "hotspot-nmt": { fixture: "nmt/jdk17-g1-direct-leak-series.txt", count: snapshots },
  "openj9-freelist": { fixture: "openj9-freelist/mixed-stderr.txt", count: snapshots },
  "malloc-info": { fixture: "malloc/glibc217-series.xml", count: snapshots },
  "jemalloc-stats": { fixture: "malloc/jemalloc45-arenas.json", count: snapshots },
  "v8-zones": {
    fixture: "v8-zones/node20-zones.jsonl",
    seed: (body) => ({ body, counters: [/(?<="time": )\d+/] }),
    count: liveArenas,
    keepsLast: true,
  },
  "chakra-memory": { fixture: "chakra/three-threads.txt", count: liveArenas, keepsLast: true },
  "mmgc-profile": { fixture: "mmgc/small.txt", count: liveBytes, keepsLast: true },
  dhat: {
    fixture: "dhat/valgrind-small.json",
    seed: (text) => {
      const { ftbl } = JSON.parse(text);
      const frame = (/** @type {number} */ number) => 1 + (Math.floor(number) % (ftbl.length - 1));
      return {
        ...linesBetween(text.replace(' [{"tb"', ' [\n {"tb"'), /^ \{"tb"/, /^ {2}\}/),
        separator: " ,",
        // Two more outer frames make each repeat's stacks new ones.
        vary: (body, repeat) =>
          body.replace(/"fs":\[[\d,]+/g, `$&,${frame(repeat)},${frame(repeat / (ftbl.length - 1))}`),
      };
    },
    count: liveBytes,
  },
  "v8-heapprofile": {
    fixture: "v8-heapprofile/node20.heapprofile",
    seed: (text) => ({
      ...listIn(text, (profile) => profile.head.children),
      counters: [/(?<="id":)\d+/],
      // Each repeat is called from a function of its own.
      vary: (body, repeat) => body.replace('"functionName":"', `$&task${repeat}`),
    }),
    count: liveBytes,
  },
};

/**
 * A trace of at least this size, and what `countIn` should find in its report.
 * @param {string} name A key of `FORMATS`.
 * @param {number} megabytes
 * @returns {{ path: string, bytes: number, count: number }}
 */
export function stretchedTrace(name, megabytes) {
  const { fixture, seed = (body) => ({ body }), keepsLast } = FORMATS[name];
  const write = (/** @type {number} */ size) =>
    cachedFile(`${name.replace(", ", "-")}-${size}`, (output) => ({
      repeats: stretch(seed(readSeed(`tests/fixtures/${fixture}`)), size, output),
    }));
  const once = countIn(name, JSON.parse(run(reportCommand(write(0).path)).stdout));
  if (!(once > 0)) throw new Error(`nothing to count in ${fixture}`);
  const { path, bytes, repeats } = write(megabytes);
  return { path, bytes, count: keepsLast ? once : once * repeats };
}

/**
 * @param {string} name
 * @param {{ runs: any[] }} report
 */
export function countIn(name, { runs }) {
  const { count = (run) => run.pauses?.count } = FORMATS[name];
  return runs.reduce((sum, run) => sum + (count(run) ?? 0), 0);
}

/** @param {string} text @returns {import("./stretch.js").Seed} */
function logcatSeed(text) {
  return {
    ...linesBetween(text, /^\d/),
    vary: (body, repeat) => body.replace(/^\d\d-\d\d \d\d/gm, (hour) => hoursLater(hour, repeat)),
  };
}

/**
 * @param {string} hour As logcat prints it, without a year: `06-03 09`.
 * @param {number} hours
 */
function hoursLater(hour, hours) {
  const later = new Date(Date.parse(`2001-${hour.replace(" ", "T")}:00Z`) + hours * 3_600_000);
  return later.toISOString().slice(5, 13).replace("T", " ");
}

/**
 * A JSON document whose body is the elements of one list, or those of them that are to repeat.
 * @param {string} text
 * @param {(document: any) => unknown[]} listOf
 * @param {(element: unknown) => boolean} [repeats]
 */
function listIn(text, listOf, repeats = () => true) {
  const document = JSON.parse(text);
  const list = listOf(document);
  const elements = list.splice(0);
  list.push(...elements.filter((element) => !repeats(element)), "BODY");
  const [head, tail] = JSON.stringify(document).split('"BODY"');
  return { head, body: JSON.stringify(elements.filter(repeats)).slice(1, -1), tail, separator: "," };
}
