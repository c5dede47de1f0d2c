// Where a trace comes from: the user's files, or what the URL's fragment names.

/** @import { Input } from "../engine/calls.js" */

import { savedFragment } from "../engine/assets.js";
import { ask } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { keptSource, newKey } from "./kept.js";
import { SAMPLES } from "./samples.js";

/** What the engine knows a saved report by, which may be far longer than a link. */
const SAVED_MARK = 'id="gclens-report">';

/**
 * @typedef {object} Source
 * @property {string} key its parameters in the fragment
 * @property {Input[]} inputs
 * @property {Input[]} [baseline] what it is compared with
 * @property {boolean} [isFollowed] its inputs come from a `Feed`
 */

/**
 * @param {Input[]} inputs
 * @param {Input[]} [baseline]
 * @returns {Source}
 */
export function localSource(inputs, baseline) {
  return { key: `local=${newKey()}`, inputs, baseline };
}

/**
 * @param {File} file
 * @returns {Input}
 */
export function fileInput(file, name = file.name) {
  return { name, size: file.size, blob: file };
}

/**
 * The files of a drop, with folders walked.
 * @param {DataTransfer} transfer
 */
export async function droppedInputs(transfer) {
  // Both lists are emptied as soon as the event's handler returns.
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  const files = [...transfer.files];
  if (!entries.some((entry) => entry?.isDirectory)) return files.map((file) => fileInput(file));
  const inputsOf = async (/** @type {FileSystemEntry | null} */ entry) => {
    const folder = entry?.isDirectory ? entry.name : undefined;
    return (await inputsBelow(entry)).map((input) => ({ ...input, folder }));
  };
  const inputs = (await Promise.all(entries.map(inputsOf))).flat();
  if (inputs.length === 0) throw new Error(`${entries[0]?.name} is an empty folder.`);
  return inputs.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/**
 * @param {FileSystemEntry | null} entry
 * @returns {Promise<Input[]>}
 */
async function inputsBelow(entry) {
  if (!entry || entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    return [fileInput(await new Promise(fileEntry.file.bind(fileEntry)), entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Input[]} */
  const inputs = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (batch.length === 0) return inputs;
    inputs.push(...(await Promise.all(batch.map(inputsBelow))).flat());
  }
}

/**
 * What a fragment names. Absent when it names nothing, or the user declines to fetch it.
 * @param {string} key
 * @returns {Promise<Source | undefined>}
 */
export async function namedSource(key) {
  const parameters = new URLSearchParams(key);
  /** @type {Input[] | undefined} */
  let inputs;
  if (parameters.has("r")) {
    return { key, inputs: [{ ...textInput("The address", `#r=${parameters.get("r")}`), isLink: true }] };
  }
  if (savedFragment !== undefined && !parameters.has("local")) {
    return { key: "saved", inputs: [textInput("This file", SAVED_MARK + savedFragment)] };
  }
  if (parameters.has("sample")) return { key, ...sampleSource(parameters.get("sample")) };
  if (parameters.has("follow")) return { key, inputs: [], isFollowed: true };
  if (parameters.has("url")) inputs = await hostedInputs(parameters.getAll("url"));
  else if (parameters.has("served")) inputs = await servedInputs();
  else if (parameters.has("local")) return keptSource(key);
  return inputs && { key, inputs };
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {Input}
 */
function textInput(name, text) {
  // Not a Blob, which a worker in WebKit cannot read on a page that was opened from a file.
  const bytes = new TextEncoder().encode(text);
  return { name, size: bytes.length, bytes };
}

/** @param {string | null} id */
function sampleSource(id) {
  const sample = SAMPLES.find((known) => known.id === id);
  if (!sample) throw new Error(`There is no sample called "${id}".`);
  return { inputs: sample.files.map(sampleInput), baseline: sample.baseline?.map(sampleInput) };
}

/**
 * @param {string} file
 * @returns {Input}
 */
function sampleInput(file) {
  return { name: file.replace(/\.gz$/, ""), url: new URL(`samples/${file}`, location.href).href };
}

/** @param {string[]} addresses */
async function hostedInputs(addresses) {
  const urls = addresses.map((address) => {
    const url = URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
    if (url?.protocol === "https:" || url?.protocol === "http:") return url;
    throw new Error(`"${address}" is not an http or https address.`);
  });
  const foreign = urls.filter((url) => url.origin !== location.origin);
  const question = [
    el("p", {}, "This link asks gclens to download a trace. That site will see your address."),
    ...foreign.map((url) => el("p", {}, el("code", {}, url.href))),
  ];
  const title = `Open a trace from ${foreign[0]?.host}?`;
  if (foreign.length > 0 && !(await ask(title, question, "Open"))) return undefined;
  return urls.map((url) => ({ name: url.pathname.split("/").pop() || url.host, url: url.href }));
}

/** The files that `gclens view` was given. */
async function servedInputs() {
  const response = await fetch("served.json").catch(() => undefined);
  if (!response?.ok) throw new Error("gclens view is no longer serving these files.");
  /** @type {Required<Input>[]} */
  const files = await response.json();
  return files.map((file) => ({ ...file, url: new URL(file.url, location.href).href }));
}
