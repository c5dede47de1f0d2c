#!/usr/bin/env node
// `npx gclens`: reads the arguments and the files, and prints what the engine answers.

/** @import { Job } from "../engine.js" */

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { FLAGS } from "../flags.js";
import { load, setFlag, withJob } from "../job.js";
import { sourceOf } from "./files.js";
import { complain, painted } from "./terminal.js";
import { view } from "./view.js";

/** @typedef {{ name: string, value?: string | null, repeats?: boolean, help: string }} Flag */

/** @type {Record<string, { operands: string, about: string, example: string, flags: Flag[] }>} */
const COMMANDS = {
  report: {
    operands: "FILE...",
    about: "Print the verdict and the figures of a trace; the default command",
    example: "gc.log --from 14:03 --to 14:05",
    flags: FLAGS.report,
  },
  view: {
    operands: "[FILE...]",
    about: "Open traces in the page, served to this machine alone",
    example: "view gc.log",
    flags: [
      { name: "no-open", help: "Only print the address" },
      { name: "port", value: "PORT", help: "The port to listen on [default: any free one]" },
      ...FLAGS.report.filter((flag) => flag.name === "requests"),
    ],
  },
  link: {
    operands: "FILE...",
    about: "Print a link that carries a trace's report",
    example: "link gc.log --base https://example.org/gclens/",
    flags: FLAGS.link,
  },
  compare: {
    operands: "BASELINE CURRENT",
    about: "Say what changed between two traces",
    example: "compare before.log after.log",
    flags: FLAGS.compare,
  },
};
const NATIVE = "The native command has more: check, fleet, site, view --follow, and Markdown, CSV and HTML.";

/** @param {string[]} words */
async function main(words) {
  const [first = "--help"] = words;
  if (["help", "-h", "--help"].includes(first)) return console.log(overview());
  if (["-V", "--version"].includes(first)) {
    return console.log("gclens", JSON.parse(String(await ownFile("package.json"))).version);
  }
  const isNamed = Object.hasOwn(COMMANDS, first);
  if (!isNamed && /^[a-z]+$/i.test(first) && !existsSync(first)) {
    throw new Error(`"${first}" is no file, nor one of ${Object.keys(COMMANDS).join(", ")}.\n${NATIVE}`);
  }
  const command = isNamed ? first : "report";
  const { values, positionals } = parse(words.slice(isNamed ? 1 : 0), COMMANDS[command].flags);
  if (values.help) return console.log(help(command));
  if (command === "view") return view(positionals, values);
  if (command === "compare" ? positionals.length !== 2 : positionals.length === 0) {
    throw new Error(`usage: gclens ${command} ${COMMANDS[command].operands}`);
  }
  const module = await WebAssembly.compile(await ownFile("engine.wasm"));
  process.stdout.write(await withJob(module, (job) => ask(job, command, positionals, values), complain));
}

/**
 * @param {Job} job
 * @param {string} command
 * @param {string[]} paths
 * @param {Record<string, any>} values
 */
async function ask(
  job,
  command,
  paths,
  { all, requests = [], "baseline-requests": own = requests, ...flags },
) {
  if (command === "link") flags.base ??= process.env.GCLENS_URL ?? "";
  for (const [name, value] of Object.entries(flags)) setFlag(job, name, value, `--${name}`);
  const fail = (/** @type {unknown} */ error) => job.fail_file(Object(error).message);
  if (command === "compare") {
    await load(job, paths.splice(0, 1).map(sourceOf), own.map(sourceOf), fail);
    job.end_baseline();
  }
  await load(job, paths.map(sourceOf), requests.map(sourceOf), fail);
  if (command === "link") return `${job.link()}\n`;
  if (all || flags.json || !process.stdout.isTTY) return job.report();
  job.fit(process.stdout.columns || 80, process.stdout.rows || 24);
  return painted(JSON.parse(job.report()));
}

/**
 * @param {string[]} words
 * @param {Flag[]} flags
 * @returns {{ values: Record<string, any>, positionals: string[] }}
 */
function parse(words, flags) {
  const options = [...flags, { name: "help", help: "" }].map(({ name, value, repeats = false }) => [
    name,
    {
      type: value ? "string" : "boolean",
      multiple: repeats,
      ...(/^(all|help)$/.test(name) && { short: name[0] }),
    },
  ]);
  // Node takes a negative value only in the form --from=-5.
  const args = words
    .join("\0")
    .replace(/(?<=^|\0)(--[a-z-]+)\0(-\d)/g, "$1=$2")
    .split("\0", words.length);
  try {
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true });
  } catch (error) {
    throw new Error(`${Object(error).message.split(". ")[0]}. --help lists the flags.\n${NATIVE}`);
  }
}

function overview() {
  const entries = Object.entries(COMMANDS);
  return [
    "See what paused, what grew and why in a GC or memory trace",
    "Usage: gclens FILE...\n       gclens COMMAND [--help]",
    `Commands:\n${aligned(entries.map(([name, { about }]) => [name, about]))}`,
    `Examples:\n${entries.map(([, { example }]) => `  npx gclens ${example}`).join("\n")}`,
    NATIVE,
  ].join("\n\n");
}

/** @param {string} command */
function help(command) {
  const { about, operands, flags, example } = COMMANDS[command];
  return [
    about,
    `Usage: gclens ${command} [OPTIONS] ${operands}`,
    `Options:\n${aligned(flags.map((flag) => [`--${flag.name} ${flag.value ?? ""}`, flag.help]))}`,
    `Examples:\n  npx gclens ${example}`,
  ].join("\n\n");
}

/** @param {string[][]} rows */
function aligned(rows) {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, text]) => `  ${term.padEnd(width)}  ${text}`).join("\n");
}

/** @param {string} path */
function ownFile(path) {
  return readFile(new URL(`../${path}`, import.meta.url));
}

// A closed pipe means that the reader has all it wants.
process.stdout.on("error", (error) => {
  if (Object(error).code !== "EPIPE") throw error;
});
await main(process.argv.slice(2)).catch((error) => {
  complain(error.message);
  process.exitCode = 2;
});
