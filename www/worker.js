// Owns the engine and the data, so that the page never waits on either. The build joins it
// into a classic script.

/** @import { Ask, Calls, EngineExports, EngineSession, Input } from "./engine/calls.js" */

import { goOnWith } from "./engine/parts.js";
import { FilesApart, parseFile } from "./worker-files.js";
import { Helpers } from "./worker-helpers.js";
import { parsePart, readInParts } from "./worker-parts.js";
import { ReadError, read, SmallFiles } from "./worker-read.js";

if (typeof wasm_bindgen === "undefined") importScripts("engine.js");

const PROGRESS_EVERY_MS = 50;

/** @type {EngineSession} */
let session;
/** @type {WebAssembly.Module} */
let engineModule;
/** @type {EngineExports} */
let running;
/** @type {Input[]} */
let inputs = [];
let panic = "";
/** Of each followed file, how many bytes the engine has. @type {number[]} */
const followedBytes = [];
let lastTurn = Promise.resolve();

/** @type {Ask} */
const ask = (method, argument) => JSON.parse(session.answer({ [method]: argument }));

/** @param {string} message */
globalThis.reportPanic = (message) => {
  panic = message;
};

/**
 * Gives the loader these files whole.
 * @param {Input[]} files
 * @param {(input: Input, bytes: number) => void} onRead
 */
async function push(files, onRead) {
  const load = { session, ask, helpers: new Helpers(engineModule) };
  const [small, apart] = [new SmallFiles(), new FilesApart(files, load)];
  for (const [index, input] of files.entries()) {
    ask("expect_requests", Boolean(input.requests));
    if (input.folder && input.folder !== files[index - 1]?.folder) ask("begin_folder", input.folder);
    if (await apart.adopt(index)) {
      onRead(input, input.size ?? 0);
      continue;
    }
    ask(input.folder ? "begin_file_in_folder" : "begin_file", input.name);
    /** @type {(chunk: Uint8Array, size?: number) => boolean} */
    const take = (chunk, size) => {
      input.size ??= size;
      onRead(input, chunk.length);
      return session.push(chunk);
    };
    try {
      const chunks = !apart.isWorthIt && (await small.take(files, index));
      if (chunks) chunks.every((chunk) => take(chunk));
      else await read(input, await readInParts(input, load, (bytes) => onRead(input, bytes)), take);
    } catch (error) {
      if (files.length === 1 || !(error instanceof ReadError)) throw error;
      ask("fail_file", `it ${error.why}`);
    }
  }
  load.helpers.stop();
}

/**
 * @param {EngineSession} source
 * @param {Calls["draw"][0]} request
 */
function draw(source, request) {
  const { style, pixelRatio } = request;
  const height = JSON.parse(source.answer({ chart_height: request }));
  const canvas = new OffscreenCanvas(Math.round(style.width * pixelRatio), Math.round(height * pixelRatio));
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("This browser cannot draw in a worker.");
  // Without ligatures, which would turn the x of 0x1F into a multiplication sign.
  context.textRendering = "optimizeSpeed";
  context.scale(canvas.width / style.width, canvas.height / height);
  return { ...JSON.parse(source.draw(request, context)), bitmap: canvas.transferToImageBitmap() };
}

/**
 * An excerpt or an update takes several calls into the session, so they take turns.
 * @template Result
 * @param {() => Promise<Result>} work
 */
function inTurn(work) {
  const result = lastTurn.then(work);
  lastTurn = result.then(ignore, ignore);
  return result;
}

/**
 * Reads what the files have gained.
 * @param {Input[]} files
 * @param {(input: Input, bytes: number) => void} onRead
 */
async function follow(files, onRead) {
  for (const [index, input] of files.entries()) {
    const { name, size = 0, log = 0, requests = false } = input;
    followedBytes[index] ??= 0;
    if (followedBytes[index] >= size) continue;
    ask("resume_file", { index, log, name, requests });
    await read(input, followedBytes[index], (chunk) => {
      const listed = chunk.subarray(0, size - followedBytes[index]);
      session.push(listed);
      followedBytes[index] += listed.length;
      onRead(input, listed.length);
      return followedBytes[index] < size;
    });
  }
  return ask("catch_up", Boolean(files[0].ended));
}

/** What needs more than one request, or passes bytes. Any other method is a request itself. */
const methods = {
  /** @param {WebAssembly.Module} module */
  async start(module) {
    running = await wasm_bindgen({ module_or_path: module });
    [session, engineModule] = [new wasm_bindgen.Session(), module];
  },

  /** @param {WebAssembly.Module} module */
  go_on_with(module) {
    running = goOnWith(wasm_bindgen, running, module);
  },

  /** @param {Input[]} files */
  async load(files) {
    inputs = files;
    const [first] = files;
    const isLink = files.length === 1 && first.isLink;
    const shared = isLink && ask("open_link", [first.name, new TextDecoder().decode(first.bytes)]);
    if (shared) return shared;
    let [bytes, reportedAt, timer] = [0, -Infinity, 0];
    const report = (/** @type {string} */ name) => {
      reportedAt = performance.now();
      const total = files.reduce((sum, file) => sum + (file.size ?? Number.NaN), 0);
      postMessage({ progress: { name, bytes, total: total || undefined } });
    };
    const cancelReport = () => clearTimeout(timer);
    /** @type {(input: Input, count: number) => void} */
    const onRead = ({ name }, count) => {
      bytes += count;
      cancelReport();
      // A download may stall, and its last bytes must still be shown.
      if (performance.now() - reportedAt < PROGRESS_EVERY_MS)
        timer = setTimeout(report, PROGRESS_EVERY_MS, name);
      else report(name);
    };
    if (files.every(({ log }) => log !== undefined))
      return inTurn(() => follow(files, onRead)).finally(cancelReport);
    await push(files, onRead).finally(cancelReport);
    return ask("finish", null);
  },

  parse_part: parsePart,
  parse_file: parseFile,

  /** @param {Input[]} copies of the files that were loaded */
  replace_inputs(copies) {
    inputs = copies;
  },

  /** @param {Calls["saved_page"][0]} argument */
  saved_page: ([request, blank]) => session.saved_page(request, blank),

  /** @param {Calls["excerpt"][0]} event */
  excerpt(event) {
    return inTurn(async () => {
      ask("begin_excerpt", event);
      for (let plan = ask("continue_excerpt", null); plan; plan = ask("continue_excerpt", null)) {
        await read(inputs[plan.input], plan.offset, (chunk) => session.push_excerpt(chunk));
      }
      return ask("finish_excerpt", null);
    });
  },

  /** @param {Calls["draw"][0]} request */
  draw: (request) => draw(session, request),

  /** @param {Calls["draw"][0]} request */
  draw_partial(request) {
    const partial = session.partial();
    const drawn = partial ? draw(partial, request) : null;
    partial?.free();
    return drawn;
  },
};

function ignore() {}

/**
 * After a trap the engine's state cannot be trusted.
 * @param {unknown} error
 */
function isCrash(error) {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

self.onmessage = async ({ data: { id, method, argument } }) => {
  try {
    const result = Object.hasOwn(methods, method)
      ? await Reflect.get(methods, method)(argument)
      : ask(method, argument);
    postMessage({ id, result }, [result?.bitmap ?? result?.buffer ?? []].flat());
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    // The stub of a missing function has written it there.
    const partNumber = running && new Uint8Array(running.memory.buffer)[0];
    postMessage(isCrash(error) ? { crash: { panic, partNumber } } : { id, error: message });
  }
};
