// Reads a large file on several cores: more workers parse its parts, and this one appends them. See
// src/load/part. It is joined to worker.js, as one script.

/** @import { PartPlan } from "./engine/types.js" */

/** As in src/load/part. */
const HEAD_BYTES = 256 << 10;
/** A reader has its next part while the loader takes its last. */
const PARTS_AHEAD = 2;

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

/** They last as long as a load. @type {PartReader[]} */
const partReaders = [];

/**
 * @param {Input} input
 * @param {number} from
 * @param {number} to
 */
function sliceOf({ name, blob }, from, to) {
  return { name, blob: blob?.slice(from, to) };
}

// biome-ignore-start lint/correctness/noUnusedVariables: worker.js calls these

/** @param {[Input, PartPlan]} job */
async function parsePart([input, plan]) {
  const job = new wasm_bindgen.PartJob(plan);
  for (const slice of [sliceOf(input, 0, plan.lead), sliceOf(input, plan.from - plan.lead, plan.to)]) {
    await read(slice, 0, (chunk) => job.push(chunk));
  }
  return job.finish();
}

/**
 * Reads the current file for as long as parts are of use, and says how far.
 * @param {Input} input
 * @param {WebAssembly.Module} module
 * @param {(bytes: number) => void} onRead
 */
async function readParts(input, module, onRead) {
  const size = input.blob?.size ?? 0;
  if (size <= HEAD_BYTES || typeof Worker === "undefined") return 0;
  const push = (/** @type {number} */ from, /** @type {number} */ to) =>
    read(sliceOf(input, from, to), 0, (chunk) => session.push(chunk));
  await push(0, HEAD_BYTES);
  onRead(HEAD_BYTES);
  const { parts, readers, most_refusals } = ask("plan_parts", [size, navigator.hardwareConcurrency || 1]);
  while (partReaders.length < readers) partReaders.push(new PartReader(module));
  const begin = (/** @type {number} */ index) =>
    parts[index] && partReaders[index % readers].parse([sliceOf(input, 0, size), parts[index]]);
  const begun = Array.from({ length: PARTS_AHEAD * readers }, (_, index) => begin(index));
  let [offset, refusals] = [HEAD_BYTES, 0];
  for (const [index, { from, to }] of parts.entries()) {
    const part = await begun.shift();
    begun.push(begin(index + PARTS_AHEAD * readers));
    refusals = part && session.append_part(part) ? 0 : refusals + 1;
    if (refusals > 0) await push(from, to);
    onRead(to - from);
    offset = to;
    if (refusals === most_refusals) break;
  }
  return offset;
}

function stopPartReaders() {
  for (const reader of partReaders.splice(0)) reader.stop();
}

// biome-ignore-end lint/correctness/noUnusedVariables: as above
