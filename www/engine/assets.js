// Where the engine and its worker come from: the site, or the saved report that this page is.

/** @import { Ask, EngineSession } from "./calls.js" */
/** @import { Part } from "./parts.js" */

import { keepAll, keepForOffline, whenIdle } from "./offline.js";
import { filesOf, joinParts, PART_NAMES } from "./parts.js";

const report = document.getElementById("gclens-report");

/** The fragment that a saved report carries. Absent on the site. */
export const savedFragment = report?.textContent ?? undefined;
report?.replaceChildren();
/** A saved report as it was before anything was shown, without its data, so that it can be saved again. */
export const savedBlankPage = report ? `<!doctype html>\n${document.documentElement.outerHTML}` : undefined;

/** Where this release's files lie. */
const folder = report ? undefined : new URL(".", [...document.scripts].find(({ defer }) => defer)?.src);

/** @type {Map<string, Promise<ArrayBuffer>>} */
const parts = new Map();
/** By the names of their parts. @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();
/** @type {Promise<unknown> | undefined} */
let ownInstance;
/** @type {string | undefined} */
let workerUrl;

/** @type {EngineSession} */
let withoutTrace;

/**
 * Compiled once and shared by every worker. A download that failed is tried again.
 * @param {Part[]} names
 */
export function engineModule(names) {
  if (folder && names.includes("log")) whenIdle(() => fetchAhead(folder));
  return once(compiled, names.join(), async () => {
    const module = await WebAssembly.compile(joinParts(await fetched(names)));
    ownInstance ??= wasm_bindgen({ module_or_path: module }).then(() => {
      withoutTrace = new wasm_bindgen.Session();
    });
    return ownInstance.then(() => module);
  });
}

/**
 * The same, for a worker that already runs.
 * @param {Part[]} names
 */
export function moduleToGoOn(names) {
  return once(compiled, `on ${names}`, async () =>
    WebAssembly.compile(joinParts(await fetched(names), true)),
  );
}

/** An open log can then be shared though its server has gone. @param {URL} release */
async function fetchAhead(release) {
  await fetched(["share"]).catch(() => {});
  keepAll(release, filesOf(PART_NAMES));
}

/** @param {Part[]} names */
function fetched(names) {
  const part = (/** @type {string} */ name) =>
    once(parts, name, () => (folder ? enginePart(folder, name) : embeddedPart(name)));
  return Promise.all(filesOf(names).map(part));
}

/**
 * @template Key, Value
 * @param {Map<Key, Promise<Value>>} known
 * @param {Key} key
 * @param {() => Promise<Value>} make
 */
function once(known, key, make) {
  const value = known.get(key) ?? make();
  known.set(key, value);
  value.catch(() => known.delete(key));
  return value;
}

/**
 * Formats or parses a value on this thread, once `engineModule` has settled.
 * @type {Ask}
 */
export const askNow = (method, argument) => JSON.parse(withoutTrace.answer({ [method]: argument }));

export function newWorker() {
  workerUrl ??= folder
    ? `${folder}worker.js`
    : URL.createObjectURL(embedded("gclens-worker", "text/javascript"));
  return new Worker(workerUrl);
}

/** @param {string} path */
export async function siteFile(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be fetched (HTTP ${response.status}).`);
  return response.arrayBuffer();
}

/**
 * @param {URL} release its folder
 * @param {string} name
 */
async function enginePart(release, name) {
  const response = await fetch(release + name).catch(() => undefined);
  if (!response?.ok) {
    throw new Error(
      "A part of gclens could not be fetched. Check the connection, or reload the page: a new release may have replaced this one.",
    );
  }
  keepForOffline(release, response);
  return response.arrayBuffer();
}

/** @param {string} name */
function embeddedPart(name) {
  const packed = embedded(`gclens-${name}`, "application/gzip").stream();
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
