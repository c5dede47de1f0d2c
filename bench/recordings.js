// Large recordings, made by the real runtimes, against each runtime's own reader.

import assert from "node:assert/strict";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { fileURLToPath } from "node:url";
import { stretchedTrace } from "./formats.js";
import { beginTable, printRow } from "./results.js";
import { bestOf, peakMegabytes, reportCommand, run } from "./timing.js";
import { installed, tool } from "./tools.js";

const path = (/** @type {string} */ name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const FOLDER = path("target/bench/recordings");
const workload = (/** @type {string} */ name) => path(`bench/workloads/${name}`);
const [jdk, go] = [(/** @type {string} */ name) => tool("openjdk=21", name), () => tool("go-nocgo", "go")];

/**
 * @typedef {object} Format
 * @property {string} name
 * @property {(file: string, megabytes: number) => void} record about that much, unpacked
 * @property {number} megabytes
 * @property {(file: string) => [string, string[], boolean][]} readers each with whether it gives the same figures
 * @property {(run: any) => number} count which must be above zero
 * @property {boolean} [isHeldWhole]
 */

/** @type {Format[]} */
const FORMATS = [
  {
    name: "jfr",
    megabytes: 100,
    record: (file, megabytes) =>
      run([
        jdk("java"),
        "-Xmx64m",
        "-XX:+UseG1GC",
        "-XX:TLABSize=4k",
        "-XX:-ResizeTLAB",
        workload("Recorded.java"),
        file,
        String(megabytes),
      ]),
    readers: (file) => [
      ["jfr view gc", [jdk("jfr"), "view", "gc", file], true],
      ["jfr summary", [jdk("jfr"), "summary", file], false],
    ],
    count: (report) => Math.min(report.pauses.count, report.allocations.total_bytes),
  },
  {
    name: "nettrace",
    megabytes: 100,
    record: (file, megabytes) =>
      run([...dotnetProgram(), file, String(megabytes)], {
        DOTNET_EnableEventPipe: "1",
        DOTNET_EventPipeConfig: "Microsoft-Windows-DotNETRuntime:0x8001:5",
        DOTNET_EventPipeOutputPath: file,
        DOTNET_EventPipeOutputStreaming: "1",
        DOTNET_GCgen0size: "1000000",
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
      }),
    // The SDK has no reader of its traces.
    readers: () => [],
    count: (report) => Math.min(report.pauses.count, report.allocations.total_bytes),
  },
  {
    name: "go-trace",
    megabytes: 100,
    record: (file, megabytes) => run([goProgram(), "trace", file, String(megabytes)]),
    readers: (file) => [
      ["go tool trace -d=parsed", ["sh", "-c", '"$0" tool trace -d=parsed "$1" | wc -l', go(), file], true],
    ],
    count: (report) => report.pauses.count,
  },
  {
    name: "pprof",
    megabytes: 10,
    record: (file, megabytes) => run([goProgram(), "heap", file, String(megabytes)]),
    readers: (file) => [["go tool pprof -top", [go(), "tool", "pprof", "-top", file], true]],
    count: (report) => report.allocations.site_count,
    isHeldWhole: true,
  },
  {
    name: "heaptrack",
    megabytes: 100,
    record(file, megabytes) {
      run(["cc", "-g", "-O1", "-fno-builtin", "-o", `${FOLDER}/blocks`, workload("blocks.c")]);
      run(["heaptrack", "-o", `${FOLDER}/packed`, `${FOLDER}/blocks`, String(megabytes)]);
      const packed = readdirSync(FOLDER).find((name) => name.startsWith("packed."));
      run(["sh", "-c", 'zstd -dc "$0" >"$1" && rm "$0"', `${FOLDER}/${packed}`, file]);
    },
    readers: (file) => [["heaptrack_print", ["heaptrack_print", "-f", file], true]],
    count: (report) => report.allocations.total_count,
  },
  {
    name: "logcat",
    megabytes: 100,
    record: (file, megabytes) => copyFileSync(stretchedTrace("android-art", megabytes).path, file),
    readers: () => [],
    count: (report) => report.pauses.count,
  },
];

export default async function measure() {
  mkdirSync(FOLDER, { recursive: true });
  beginTable("Recordings, in CPU time");
  for (const format of FORMATS) {
    const [large, small] = [format.megabytes, format.megabytes / 10].map((size) => recorded(format, size));
    const [size, smallSize] = [large, small].map((file) => statSync(file).size / 1e6);
    const [title, readers] = [`${format.name}, ${size.toFixed(0)} MB`, format.readers(large)];
    const commands = [reportCommand(large), reportCommand(small), ...readers.map(([, command]) => command)];
    const [own, tenth, ...theirs] = await bestOf(
      commands.map((command) => () => cpuTime(command)),
      2,
    );
    const report = JSON.parse(own.stdout);
    assert.ok(format.count(report.runs[0]) > 0 && !report.warnings?.length, large);
    readers.forEach(([name, , isAlike], at) => {
      printRow({
        what: `${title}: ${name} against gclens`,
        measured: theirs[at].ms,
        floor: own.ms,
        unit: "ms",
        atLeast: isAlike ? 3 : undefined,
      });
    });
    const floor = (tenth.ms * size) / smallSize / 10;
    printRow({ what: `${title} against a tenth`, measured: own.ms, floor, unit: "ms", atMost: 12 });
    printRow({
      what: `${title}, peak memory`,
      measured: peakMegabytes(commands[0]),
      floor: size,
      unit: "MB",
      atMost: format.isHeldWhole ? undefined : 0.5,
    });
  }
}

/**
 * Of all threads and children, so that other work on the machine matters little.
 * @param {string[]} command
 */
function cpuTime(command) {
  const timed = run(["bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", ...command]);
  const [user, system] = timed.stderr.trim().split(/\s/).slice(-2).map(Number);
  return { ...timed, ms: (user + system) * 1e3 };
}

/**
 * @param {Format} format
 * @param {number} megabytes
 */
function recorded(format, megabytes) {
  const [file, unfinished] = [`${megabytes}`, "unfinished"].map((name) => `${FOLDER}/${name}.${format.name}`);
  if (!existsSync(file)) {
    format.record(unfinished, megabytes);
    renameSync(unfinished, file);
  }
  return file;
}

/** The compiler is called directly, since `dotnet build` would ask a package server. */
function dotnetProgram() {
  const home = `${installed("dotnet=10")}/lib/dotnet`;
  const inside = (/** @type {string} */ folder) => `${folder}/${readdirSync(folder)[0]}`;
  const library = inside(`${inside(`${home}/packs/Microsoft.NETCore.App.Ref`)}/ref`);
  const references = ["Runtime", "Console"].map((name) => `-r:${library}/System.${name}.dll`);
  const [dotnet, program] = [`${home}/dotnet`, `${FOLDER}/Recorded.dll`];
  const compiler = `${inside(`${home}/sdk`)}/Roslyn/bincore/csc.dll`;
  run([dotnet, compiler, "-optimize", `-out:${program}`, ...references, workload("Recorded.cs")], {
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  });
  const runtimeOptions = { framework: { name: "Microsoft.NETCore.App", version: "10.0.0" } };
  writeFileSync(`${FOLDER}/Recorded.runtimeconfig.json`, JSON.stringify({ runtimeOptions }));
  return [dotnet, program];
}

function goProgram() {
  run([go(), "build", "-o", `${FOLDER}/recorded`, workload("recorded.go")]);
  return `${FOLDER}/recorded`;
}
