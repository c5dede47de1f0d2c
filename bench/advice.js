// Tries the advice on real runtimes. Each flag must start them, and must make its finding go.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beginTable, printFact } from "./results.js";
import { reportCommand, run } from "./timing.js";
import { TOOLS, tool } from "./tools.js";

const path = (/** @type {string} */ name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const LOG = `${TOOLS}/gc.log`;
const JDKS = [8, 11, 17, 21, 25];

/** The options that advice offers only to some JDKs, with those. JDK 7 is not tried. @type {Record<string, number[]>} */
const ONLY_FOR = {
  CMSInitiatingOccupancyFraction: [8, 11],
  UseCMSInitiatingOccupancyOnly: [8, 11],
  PermSize: [],
  MaxPermSize: [],
  PrintGCCause: [8],
  PrintGCDetails: [8],
  PrintGCTimeStamps: [8],
  PrintReferenceGC: [8],
  PrintGCApplicationStoppedTime: [8],
  PrintSafepointStatistics: [8],
};
/** For the options that take one. @type {Record<string, string>} */
const VALUES = {
  CMSInitiatingOccupancyFraction: "60",
  G1HeapRegionSize: "32m",
  MaxDirectMemorySize: "64m",
  MaxGCPauseMillis: "100",
  MetaspaceSize: "128m",
  NativeMemoryTracking: "detail",
  ParallelGCThreads: "2",
  ReservedCodeCacheSize: "300m",
  SafepointTimeoutDelay: "100",
};

/** A finding, and a run that fires it. @type {[string, (advice: string[]) => void][]} */
const TRIALS = [
  ["explicit-gc", java(17, "explicit", "-XX:+UseG1GC -Xmx400m")],
  ["humongous", java(11, "humongous", "-XX:+UseG1GC -Xms128m -Xmx128m")],
  ["full-gc-fallback", java(21, "crowded", "-XX:+UseG1GC -Xmx61m")],
  ["allocation-stall", java(25, "crowded", "-XX:+UseZGC -Xmx62m")],
  ["heap-tight", java(8, "crowded", "-XX:+UseSerialGC -Xmx64m")],
  ["metaspace", java(8, "classes", "-XX:+UseParallelGC -Xmx256m")],
  ["frequent-young", node],
  ["frequent-young", go],
];

export default async function measure() {
  mkdirSync(TOOLS, { recursive: true });
  run([tool("openjdk=8", "javac"), "-d", TOOLS, path("bench/workloads/Trouble.java")]);
  beginTable("Each runtime with the options that the advice names");
  for (const jdk of JDKS) {
    const options = advisedOptions(jdk);
    const refused = options.filter(
      (it) => spawnSync(tool(`openjdk=${jdk}`, "java"), [it, "-version"], { cwd: TOOLS }).status !== 0,
    );
    printFact(`JDK ${jdk} ${refused.join(" ")}`, `${options.length} options`, {
      target: "starts",
      isMet: refused.length === 0,
    });
  }
  for (const start of [node, go]) {
    const log = path(`tests/fixtures/findings/${start === go ? "go1.26" : "node20"}-steady.log.gz`);
    const { flags } = JSON.parse(run(reportCommand(log)).stdout).runs[0].sizing;
    // It throws if the runtime refuses them.
    start(flags.split(" "));
    printFact(`${start.name}, as sized: ${flags}`, "starts");
  }
  beginTable("The advice, applied as printed");
  for (const [name, start] of TRIALS) {
    start([]);
    const before = findingOf(name);
    if (before?.flags) start(before.flags);
    const after = findingOf(name);
    const isMet = before?.status === "fired" && after?.next_step !== before.next_step;
    const outcome = after?.status === "fired" ? "new advice" : (after?.status ?? "gone");
    printFact(`${name}, ${start.name}: ${before?.flags?.join(" ") ?? before?.status}`, outcome, {
      target: "goes",
      isMet,
    });
  }
}

/** Every HotSpot option in the rules' source. @param {number} jdk */
function advisedOptions(jdk) {
  const files = readdirSync(path("src/findings")).filter((name) => name.endsWith(".rs"));
  const source = files.map((name) => readFileSync(path(`src/findings/${name}`), "utf8")).join("");
  const options = [...source.matchAll(/-XX:([+-]?)(\w+)/g)]
    .filter(([, , name]) => (ONLY_FOR[name] ?? JDKS).includes(jdk))
    .map(([whole, sign, name]) => (sign ? whole : `${whole}=${VALUES[name]}`));
  const logs = jdk > 8 ? [...source.matchAll(/'(-Xlog:[^']+)'/g)].map(([, option]) => option) : [];
  return [...new Set([...options, ...logs, "-Xmn16m"])];
}

/** @param {string} name @returns {{ status: string, flags?: string[], next_step?: string } | undefined} */
function findingOf(name) {
  const { findings } = JSON.parse(run(reportCommand(LOG)).stdout).runs[0];
  return findings.find((/** @type {{ name: string }} */ finding) => finding.name === name);
}

/**
 * @param {number} jdk
 * @param {string} kind
 * @param {string} flags
 */
function java(jdk, kind, flags) {
  const log = jdk > 8 ? [`-Xlog:gc*:file=${LOG}::filecount=0`] : [`-Xloggc:${LOG}`, "-XX:+PrintGCDetails"];
  const start = (/** @type {string[]} */ advice) => {
    writeFileSync(LOG, "");
    run([
      tool(`openjdk=${jdk}`, "java"),
      ...flags.split(" "),
      ...advice,
      ...log,
      "-cp",
      TOOLS,
      "Trouble",
      kind,
      "7",
    ]);
  };
  return Object.defineProperty(start, "name", { value: `JDK ${jdk}` });
}

/** @param {string[]} advice */
function node(advice) {
  const flags = ["--trace-gc", "--max-semi-space-size=1", ...advice];
  writeFileSync(LOG, run([process.execPath, ...flags, path("bench/workloads/churn.mjs")]).stdout);
}

/** @param {string[]} advice */
function go(advice) {
  run([tool("go-nocgo", "go"), "build", "-o", `${TOOLS}/churn`, path("bench/workloads/churn.go")]);
  writeFileSync(LOG, run(["env", "GODEBUG=gctrace=1", ...advice, `${TOOLS}/churn`]).stderr);
}
