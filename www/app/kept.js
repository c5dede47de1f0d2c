// The files that the user opened, kept for Back and reload. `docs/page.md` says where and how long.

/** @import { Input } from "../engine/calls.js" */
/** @import { Source } from "./sources.js" */

const KEPT_MS = 24 * 3_600_000;
const MOST_SOURCES = 10;
/** So much is copied before it is read, and so much more afterwards. */
const COPIED_FIRST_BYTES = 16 << 20;
const COPIED_BYTES = 128 << 20;

/** Fires `change` when something was stored or forgotten. */
export const keptTraces = new EventTarget();

/** Since the page was loaded, whether or not the browser stores them. @type {Map<string, Source>} */
const inMemory = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** The browser no longer has the files that an address names. */
export class Lost extends Error {
  /** @param {Input[]} [inputs] where their names are still known */
  constructor(inputs) {
    super(
      inputs
        ? `${inputs[0].name} is too large for the browser to keep. Open it again, and the view comes back.`
        : "This address refers to files that this browser does not have, or no longer. Open them here, or " +
            "ask for a link made with Share, which carries its own data.",
    );
    this.inputs = inputs;
  }
}

export const newKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** A browser cannot read a chosen file once it has changed, as a live log does. @param {Input[]} inputs */
const originals = (inputs) => inputs.filter(({ blob }) => blob instanceof File);
const sizeOf = (/** @type {Input[]} */ inputs) => inputs.reduce((sum, { size }) => sum + (size ?? 0), 0);

/** What cannot be read stays as it is, and the load says so. @param {Input[]} inputs */
export async function copyIfSmall(inputs) {
  if (sizeOf(originals(inputs)) > COPIED_FIRST_BYTES) return;
  const copy = async (/** @type {Input} */ input) => {
    input.bytes = new Uint8Array(await /** @type {Blob} */ (input.blob).arrayBuffer());
    delete input.blob;
  };
  await Promise.allSettled(originals(inputs).map(copy));
}

/**
 * Settles once a reload would find the source, or know that it was too large.
 * @param {Source} source
 * @param {() => unknown} [onCopied] its inputs are now copies
 */
export async function keep(source, onCopied) {
  inMemory.set(source.key, source);
  for (const key of [...inMemory.keys()].slice(0, -MOST_SOURCES)) inMemory.delete(key);
  await store(source);
  const large = originals(source.inputs);
  if (large.length === 0 || sizeOf(large) > COPIED_BYTES) return;
  const copy = async (/** @type {Input} */ input) => {
    input.blob = await new Response(input.blob?.stream()).blob();
  };
  Promise.allSettled(large.map(copy)).then(async () => {
    if (inMemory.has(source.key)) await store(source);
    await onCopied?.();
  });
}

/** @param {Source} source */
async function store(source) {
  const inputs = source.inputs.map((input) => (input.blob instanceof File ? { name: input.name } : input));
  await inStores((sources, uses) => {
    sources.put({ ...source, inputs }, source.key);
    return uses.put({ key: source.key, usedAt: Date.now() }, source.key);
  });
  await dropOld();
}

/** @param {string} key */
export async function keptSource(key) {
  await dropOld();
  /** @type {Source | undefined} */
  const source = inMemory.get(key) ?? (await inStores((sources) => sources.get(key)));
  if (!source?.inputs.every(({ blob, bytes, url }) => blob ?? bytes ?? url)) throw new Lost(source?.inputs);
  inMemory.set(key, source);
  await inStores((_, uses) => {
    const use = uses.get(key);
    use.onsuccess = () => use.result && uses.put({ key, usedAt: Date.now() }, key);
    return use;
  });
  return source;
}

export async function dropOld() {
  /** @type {{ key: string, usedAt: number }[]} */
  const all = (await inStores((_, uses) => uses.getAll())) ?? [];
  const isOld = (/** @type {{ usedAt: number }} */ { usedAt }, /** @type {number} */ rank) =>
    rank >= MOST_SOURCES || Date.now() - usedAt > KEPT_MS;
  for (const { key } of all.sort((a, b) => b.usedAt - a.usedAt).filter(isOld)) {
    await inStores((sources, uses) => sources.delete(key) && uses.delete(key));
  }
  keptTraces.dispatchEvent(new Event("change"));
}

export async function countKept() {
  return (await inStores((_, uses) => uses.count())) ?? 0;
}

export async function forgetAll() {
  inMemory.clear();
  await inStores((sources, uses) => sources.clear() && uses.clear());
  keptTraces.dispatchEvent(new Event("change"));
}

/**
 * One transaction. It gives nothing where storage is forbidden or full, and on a page that was opened
 * from a file, whose storage other files may share.
 * @template Result
 * @param {(sources: IDBObjectStore, uses: IDBObjectStore) => IDBRequest<Result>} work
 * @returns {Promise<Result | undefined>}
 */
async function inStores(work) {
  if (location.protocol === "file:") return undefined;
  const names = ["sources", "uses"];
  try {
    database ??= new Promise((resolve, reject) => {
      const opening = indexedDB.open("gclens");
      opening.onupgradeneeded = () => names.map((name) => opening.result.createObjectStore(name));
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = reject;
    });
    const transaction = (await database).transaction(names, "readwrite");
    const request = work(transaction.objectStore(names[0]), transaction.objectStore(names[1]));
    await new Promise((resolve, reject) =>
      Object.assign(transaction, { oncomplete: resolve, onabort: reject }),
    );
    return request.result;
  } catch {
    return undefined;
  }
}
