// Reads large files on several cores: more workers parse their parts, and this one appends them. See
// src/load/part.

/** @import { Ask, EngineSession, Input } from "./engine/calls.js" */
/** @import { PartPlan } from "./engine/types.js" */

import { read } from "./worker-read.js";

/** As in src/load/part. */
const HEAD_BYTES = 256 << 10;
/** A reader has its next part while the loader takes its last. */
const PARTS_AHEAD = 2;
/** Enough for every reader to have its parts, if each file is one. */
const FILES_AHEAD = 16;

/** Another worker that runs this same script. One that fails gives no part, which costs only time. */
class PartReader {
  /** @type {Map<number, (part?: Uint8Array) => void>} */
  #pending = new Map();
  #nextId = 0;
  /** @type {Worker | undefined} */
  #worker;
  #started;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker = new Worker(location.href);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.stop();
    };
    this.#worker.onmessage = ({ data }) => {
      if (data.crash) return this.stop();
      this.#pending.get(data.id)?.(data.result);
      this.#pending.delete(data.id);
    };
    this.#started = this.#send("start", module);
  }

  /** @param {[Input, PartPlan]} job */
  parse(job) {
    return this.#started.then(() => this.#send("parse_part", job));
  }

  /**
   * @param {string} method
   * @param {unknown} argument
   * @returns {Promise<Uint8Array | undefined>}
   */
  #send(method, argument) {
    const id = this.#nextId++;
    this.#worker?.postMessage({ id, method, argument });
    return new Promise((resolve) => (this.#worker ? this.#pending.set(id, resolve) : resolve(undefined)));
  }

  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const resolve of this.#pending.values()) resolve();
  }
}

/**
 * @param {Input} input
 * @param {number} from
 * @param {number} to
 */
function sliceOf({ name, blob }, from, to) {
  return { name, blob: blob?.slice(from, to) };
}

/** @param {[Input, PartPlan]} job */
export async function parsePart([input, plan]) {
  const job = new wasm_bindgen.PartJob(plan);
  for (const slice of [sliceOf(input, 0, plan.lead), sliceOf(input, plan.from - plan.lead, plan.to)]) {
    await read(slice, 0, (chunk) => job.push(chunk));
  }
  return job.finish();
}

/** The readers of one load. Those that have no more of a file go on with the next files. */
export class Parts {
  /** @type {PartReader[]} */
  #readers = [];
  #turn = 0;
  /** For each file, its parts so far. @type {Map<Input, (Promise<Uint8Array | undefined> | undefined)[]>} */
  #begun = new Map();
  #session;
  #ask;
  #module;

  /**
   * @param {EngineSession} session
   * @param {Ask} ask
   * @param {WebAssembly.Module} module
   */
  constructor(session, ask, module) {
    this.#session = session;
    this.#ask = ask;
    this.#module = module;
  }

  /**
   * Reads the current file for as long as parts are of use, and says how far.
   * @param {Input[]} files
   * @param {number} current
   * @param {(bytes: number) => void} onRead
   */
  async read(files, current, onRead) {
    const [input, near] = [files[current], files.slice(current, current + FILES_AHEAD)];
    const sizes = near.map(({ blob }) => blob?.size ?? 0);
    if (sizes[0] <= HEAD_BYTES || typeof Worker === "undefined") return 0;
    const push = (/** @type {number} */ from, /** @type {number} */ to) =>
      read(sliceOf(input, from, to), 0, (chunk) => this.#session.push(chunk));
    await push(0, HEAD_BYTES);
    onRead(HEAD_BYTES);
    const plan = this.#ask("plan_parts", [sizes, navigator.hardwareConcurrency || 1]);
    const jobs = plan.files.flatMap((parts, at) => parts.map((part, number) => ({ at, part, number })));
    // A lone part is parsed here before a worker has started.
    if (jobs.length < 2 && this.#readers.length === 0) return HEAD_BYTES;
    while (this.#readers.length < plan.readers) this.#readers.push(new PartReader(this.#module));
    let [offset, refusals] = [HEAD_BYTES, 0];
    for (const [index, { from, to }] of plan.files[0].entries()) {
      for (const { at, part, number } of jobs.slice(index, index + 1 + PARTS_AHEAD * plan.readers)) {
        if (number === this.#of(near[at]).length) this.#begin(near[at], part);
      }
      const part = await this.#of(input).fill(undefined, 0, index)[index];
      refusals = part && this.#session.append_part(part) ? 0 : refusals + 1;
      if (refusals > 0) await push(from, to);
      onRead(to - from);
      offset = to;
      if (refusals === plan.most_refusals) break;
    }
    this.#begun.delete(input);
    return offset;
  }

  /** @param {Input} input */
  #of(input) {
    const parts = this.#begun.get(input) ?? [];
    this.#begun.set(input, parts);
    return parts;
  }

  /**
   * @param {Input} input
   * @param {PartPlan} plan
   */
  #begin(input, plan) {
    const reader = this.#readers[this.#turn++ % this.#readers.length];
    this.#of(input).push(reader.parse([sliceOf(input, 0, plan.to), plan]));
  }

  stop() {
    for (const reader of this.#readers.splice(0)) reader.stop();
  }
}
