// The page's engine in Node, stage by stage on one core, and what that adds up to on more.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { engineInNode } from "../tests/browser/engine-in-node.js";
import { PART_NAMES } from "../www/engine/parts.js";
import { OTHER_LOGS, stretchedTrace } from "./formats.js";
import { hotspotLog } from "./inputs.js";
import { beginTable, printFact, printRow } from "./results.js";
import { bestOf } from "./timing.js";

/** @import { EngineSession } from "../www/engine/calls.js" */
/** @typedef {{ name: string, bytes: Uint8Array }} File */
/** @typedef {"helpers" | "loader" | "analysis"} Stage */
/** @typedef {<T>(stage: Stage, work: () => T) => T} Timer */

const [HEAD_BYTES, CHUNK_BYTES] = [256 << 10, 1 << 20];

/** @type {typeof wasm_bindgen} */
let engine;

export default async function measure() {
  engine = await engineInNode(PART_NAMES);
  const stretched = (/** @type {string} */ name, /** @type {number} */ size) =>
    stretchedTrace(name, size).path;
  /** @type {[string, string[]][]} */
  const loads = [
    ["detailed, 300 MB", [hotspotLog("detailed", 300).path]],
    ["terse, 300 MB", [hotspotLog("terse", 300).path]],
    ["JDK 8, terse, 100 MB", [stretched("hotspot-legacy, terse", 100)]],
    ["four logs of 30 MB", OTHER_LOGS.map((name) => stretched(name, 30))],
  ];
  beginTable("The engine's stages, against one parser and the analysis");
  for (const [what, paths] of loads) {
    const files = paths.map((path) => ({ name: basename(path), bytes: readFileSync(path) }));
    const ways = [inTurn, files.length > 1 ? apart : inParts];
    const [alone, shared] = await bestOf(
      ways.map((way) => () => timed(way, files)),
      3,
    );
    assert.ok(alone.overview === shared.overview, `${what}: the results differ`);
    const { helpers, loader, analysis } = shared;
    printFact(
      `${what}: helpers, loader, analysis`,
      `${[helpers, loader, analysis].map(Math.round).join(", ")} ms`,
    );
    for (const workers of [4, 8]) {
      // The loader works beside the helpers, and a file is not shared among them.
      const busy = files.length > 1 ? Math.min(workers, files.length) : workers;
      const measured = Math.max(helpers / busy, loader) + analysis;
      printRow({ what: `${what}: estimate for ${workers} helpers`, measured, floor: alone.ms, unit: "ms" });
    }
  }
}

/**
 * @param {(session: EngineSession, files: File[], time: Timer) => void} load
 * @param {File[]} files
 */
function timed(load, files) {
  const [session, spent] = [new engine.Session(), { helpers: 0, loader: 0, analysis: 0 }];
  /** @type {Timer} */
  const time = (stage, work) => {
    const start = performance.now();
    const result = work();
    spent[stage] += performance.now() - start;
    return result;
  };
  load(session, files, time);
  const overview = time("analysis", () => session.answer({ finish: null }));
  time("analysis", () => session.answer({ select: { run: 0, view: {} } }));
  session.free();
  return { ...spent, overview, ms: spent.helpers + spent.loader + spent.analysis };
}

/**
 * @param {{ push(chunk: Uint8Array): boolean }} reader
 * @param {Uint8Array} bytes
 */
function push(reader, bytes) {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) reader.push(bytes.subarray(at, at + CHUNK_BYTES));
}

/** @type {Parameters<typeof timed>[0]} */
function inTurn(session, files, time) {
  for (const { name, bytes } of files) {
    session.answer({ begin_file: name });
    time("loader", () => push(session, bytes));
  }
}

/** @type {Parameters<typeof timed>[0]} */
function inParts(session, [{ name, bytes }], time) {
  inTurn(session, [{ name, bytes: bytes.subarray(0, HEAD_BYTES) }], time);
  const { parts } = JSON.parse(session.answer({ plan_parts: [bytes.length, 5] }));
  for (const plan of parts) {
    const part = time("helpers", () => {
      const job = new engine.PartJob(plan);
      push(job, bytes.subarray(0, plan.lead));
      push(job, bytes.subarray(plan.from - plan.lead, plan.to));
      return job.finish();
    });
    time(
      "loader",
      () => (part && session.append_part(part)) || push(session, bytes.subarray(plan.from, plan.to)),
    );
  }
  time("loader", () => push(session, bytes.subarray(parts.at(-1).to)));
}

/** @type {Parameters<typeof timed>[0]} */
function apart(session, files, time) {
  for (const { name, bytes } of files) {
    const turn = JSON.parse(session.answer({ next_turn: null }));
    const file = time("helpers", () => {
      const job = new engine.FileJob({
        turn,
        later: 0,
        name,
        is_in_folder: false,
        size: bytes.length,
        cores: 1,
      });
      push(job, bytes);
      return job.finish();
    });
    assert.ok(file && time("loader", () => session.adopt_file(file)), `${name} was refused`);
  }
}
