// Reads a large file on several cores: helpers parse its parts, and this worker appends them. See
// src/load/part.

/** @import { Ask, EngineSession, Input } from "./engine/calls.js" */
/** @import { PartPlan } from "./engine/types.js" */
/** @import { Helpers } from "./worker-helpers.js" */

import { read } from "./worker-read.js";

/** A helper has its next part while the loader takes its last. */
const PARTS_AHEAD = 2;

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

/**
 * Reads the current file for as long as parts are of use, and says how far.
 * @param {Input} input
 * @param {{ session: EngineSession, ask: Ask, helpers: Helpers }} load
 * @param {(bytes: number) => void} onRead
 */
export async function readInParts(input, { session, ask, helpers }, onRead) {
  /** @type {[number, number]} */
  const sizeAndCores = [input.blob?.size ?? 0, helpers.cores];
  const push = (/** @type {number} */ from, /** @type {number} */ to) =>
    read(sliceOf(input, from, to), 0, (chunk) => session.push(chunk));
  let [offset, refusals] = [0, 0];
  for (let head = ask("head_wanted", sizeAndCores); head > 0; head = ask("head_wanted", sizeAndCores)) {
    await push(offset, offset + head);
    onRead(head);
    offset += head;
  }
  const { parts, readers, most_refusals } = ask("plan_parts", sizeAndCores);
  // A lone part is parsed here before a helper has started.
  if (parts.length < 2) return offset;
  /** @type {Promise<Uint8Array | undefined>[]} */
  const begun = [];
  for (const [index, { from, to }] of parts.entries()) {
    for (const part of parts.slice(index + begun.length, index + 1 + PARTS_AHEAD * readers)) {
      begun.push(helpers.call(readers, "parse_part", [sliceOf(input, 0, part.to), part]));
    }
    const part = await begun.shift();
    refusals = part && session.append_part(part) ? 0 : refusals + 1;
    if (refusals > 0) await push(from, to);
    onRead(to - from);
    offset = to;
    if (refusals === most_refusals) break;
  }
  return offset;
}
