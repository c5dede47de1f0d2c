// Runs one question through an engine of its own, so that nothing is left behind for the next.

/** @import { Job } from "./engine.js" */
/** @import { Input } from "./index.js" */

import { newGlue } from "./engine.js";

/** The engine copies what it is given, and its memory never shrinks. */
const CHUNK_BYTES = 512 << 10;

/** @typedef {Input | Folder} Source */

/** Only the command reads these. What is no trace in one is passed over in silence. */
export class Folder {
  /**
   * @param {string} name
   * @param {Input[]} files
   */
  constructor(name, files) {
    this.name = name;
    this.files = files;
  }
}

/**
 * @template T
 * @param {WebAssembly.Module} module
 * @param {(job: Job) => Promise<T>} ask
 * @param {(remark: string) => void} [tell] takes what the command says on standard error
 * @returns {Promise<T>}
 */
export async function withJob(module, ask, tell = () => {}) {
  let panic = "";
  const glue = newGlue((message) => {
    panic = message;
  }, tell);
  await glue({ module_or_path: module });
  try {
    return await ask(new glue.Job());
  } catch (cause) {
    if (typeof cause === "string") throw errorOf(cause);
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    // A trap without a panic is a failed allocation.
    const why = panic ? `a fault in gclens: ${panic}` : "the trace needs more memory than WebAssembly has";
    throw new Error(why, { cause });
  }
}

/**
 * @param {Job} job
 * @param {string} flag
 * @param {unknown} value true for a switch, and a list for a flag that repeats
 * @param {string} shownAs in an error
 */
export function setFlag(job, flag, value, shownAs) {
  try {
    for (const item of [value].flat()) job.set(flag, String(item));
  } catch (cause) {
    throw typeof cause === "string" ? new Error(`${shownAs}: ${errorOf(cause).message}`) : cause;
  }
}

/**
 * @param {Job} job
 * @param {readonly Source[]} traces
 * @param {readonly Source[]} requests
 * @param {(error: unknown, name: string) => void} onReadError
 */
export async function load(job, traces, requests, onReadError) {
  for (const [index, source] of [...traces, ...requests].entries()) {
    if (index >= traces.length) job.expect_requests(source.name);
    const isFolder = source instanceof Folder;
    if (isFolder) job.begin_folder(source.name);
    for (const { name, data } of isFolder ? source.files : [source]) {
      job.begin_file(name, isFolder);
      for await (const chunk of piecesOf(data, (error) => onReadError(error, name))) {
        if (!job.push(chunk)) break;
      }
    }
  }
}

/**
 * @param {Input["data"]} data
 * @param {(error: unknown) => void} onError
 */
async function* piecesOf(data, onError) {
  try {
    for await (const chunk of chunksOf(data)) {
      const bytes = bytesOf(chunk);
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
    }
  } catch (error) {
    onError(error);
  }
}

/**
 * Shapes, and not classes, tell the kinds apart, since a test runner may have classes of its own.
 * @param {Input["data"]} data
 * @returns {AsyncGenerator<unknown>}
 */
async function* chunksOf(data) {
  if (typeof data !== "object") yield data;
  else if ("stream" in data) yield* chunksOf(data.stream());
  else if ("getReader" in data) {
    // Safari cannot iterate over a stream.
    const reader = data.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      // Not awaited: a branch of a teed stream is cancelled only when its twin is.
      reader.cancel().catch(() => {});
    }
  } else if (Symbol.asyncIterator in data) yield* data;
  else yield data;
}

/** @param {unknown} chunk */
function bytesOf(chunk) {
  if (typeof chunk === "string") return new TextEncoder().encode(chunk);
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if ("byteLength" in Object(chunk)) return new Uint8Array(/** @type {ArrayBuffer} */ (chunk));
  throw new TypeError("its data is not bytes, text, a Blob or a stream of bytes");
}

/** @param {string} refusal as JSON */
function errorOf(refusal) {
  const { message, ...place } = JSON.parse(refusal);
  return Object.assign(new Error(message), place);
}
