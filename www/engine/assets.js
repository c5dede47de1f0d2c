// Where the engine and its worker come from: the site, or the saved report that this page is.

/** @import { Ask, EngineSession } from "./calls.js" */

const report = document.getElementById("gclens-report");

/** The fragment that a saved report carries. Absent on the site. */
export const savedFragment = report?.textContent ?? undefined;
report?.replaceChildren();
/** A saved report as it was before anything was shown, without its data, so that it can be saved again. */
export const savedBlankPage = report ? `<!doctype html>\n${document.documentElement.outerHTML}` : undefined;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {string | undefined} */
let workerUrl;

/** @type {EngineSession} */
let withoutTrace;

/** Compiled once and shared by every worker. */
export function engineModule() {
  // Not compileStreaming, which fails on hosts that serve WebAssembly under another media type.
  compiled ??= (report ? embeddedEngine() : siteFile("engine_bg.wasm")).then(async (bytes) => {
    const module = await WebAssembly.compile(bytes);
    await wasm_bindgen({ module_or_path: module });
    withoutTrace = new wasm_bindgen.Session();
    return module;
  });
  return compiled;
}

/**
 * Formats or parses a value on this thread, once `engineModule` has settled.
 * @type {Ask}
 */
export const askNow = (method, argument) => JSON.parse(withoutTrace.answer({ [method]: argument }));

export function newWorker() {
  workerUrl ??= report ? URL.createObjectURL(embedded("gclens-worker", "text/javascript")) : "worker.js";
  return new Worker(workerUrl);
}

/** @param {string} path */
export async function siteFile(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be fetched (HTTP ${response.status}).`);
  return response.arrayBuffer();
}

function embeddedEngine() {
  const packed = embedded("gclens-engine", "application/gzip").stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * @param {string} id of an element that holds base64
 * @param {string} type
 */
function embedded(id, type) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes], { type });
}
