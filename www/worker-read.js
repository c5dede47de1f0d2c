// Reads files and addresses in a worker, chunk by chunk.

/** @import { Input } from "./engine/calls.js" */

const LISTEN_EVERY_MS = 50;
/** Waiting for a file of up to this size takes about as long as parsing it. */
const SMALL_BYTES = 1 << 20;
const SMALL_FILES_AHEAD = 16;

let listenedAt = 0;

export class ReadError extends Error {
  /**
   * @param {string} name of the file
   * @param {string} why follows the name
   */
  constructor(name, why) {
    super(`${name} ${why}`);
    this.why = why;
  }
}

/**
 * @param {Input} input
 * @param {number} offset
 * @returns {Promise<{ stream: ReadableStream<Uint8Array>, skip: number, size?: number }>}
 */
async function open({ blob, bytes, url, name }, offset) {
  const held = bytes && new Response(bytes).body;
  if (held) return { stream: held, skip: offset, size: bytes.length };
  if (blob) return { stream: blob.slice(offset).stream(), skip: 0, size: blob.size };
  const headers = offset > 0 ? { Range: `bytes=${offset}-` } : undefined;
  const response = await fetch(url ?? "", { headers, referrerPolicy: "no-referrer" }).catch(() => {
    const isOwn = new URL(url ?? "").origin === location.origin;
    const why = isOwn
      ? "The server did not answer."
      : "Its server did not answer, or does not let other sites read it (CORS: it must send " +
        "Access-Control-Allow-Origin). Download the file and drop it here instead.";
    throw new ReadError(name, `could not be fetched. ${why}`);
  });
  if (!response.ok || !response.body) {
    const status = `HTTP ${response.status} ${response.statusText}`.trim();
    throw new ReadError(name, `could not be fetched: its server answered ${status}.`);
  }
  const isPacked = response.headers.has("Content-Encoding");
  const size = (!isPacked && Number(response.headers.get("Content-Length"))) || undefined;
  return { stream: response.body, skip: response.status === 206 ? 0 : offset, size };
}

/**
 * @param {Input} input
 * @param {number} offset
 * @param {(chunk: Uint8Array, size?: number) => boolean} take says whether it wants more
 */
export async function read(input, offset, take) {
  let { stream, skip, size } = await open(input, offset);
  // Not a BYOB reader, whose read of a blob sometimes never settles in Chromium.
  const chunks = stream.getReader();
  const next = () =>
    chunks.read().catch(() => {
      throw new ReadError(
        input.name,
        `could not be read. It has changed or moved since it was chosen; open it again.`,
      );
    });
  for (let chunk = (await next()).value; chunk; chunk = (await next()).value) {
    const wanted = chunk.subarray(Math.min(skip, chunk.length));
    skip -= chunk.length - wanted.length;
    if (wanted.length > 0 && !take(wanted, size)) return chunks.cancel();
    if (performance.now() - listenedAt > LISTEN_EVERY_MS) await listen();
  }
}

/** Lets the page's messages in, for which a file that is read faster than it is parsed leaves no turn. */
async function listen() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  listenedAt = performance.now();
}

/** Reads the small files of a load several at a time, ahead of their turn. */
export class SmallFiles {
  /** @type {Map<Input, Promise<Uint8Array[]>>} */
  #begun = new Map();

  /**
   * The chunks of the first of these files, if it is small.
   * @param {Input[]} files
   * @param {number} first
   */
  take(files, first) {
    for (const input of files.slice(first, first + SMALL_FILES_AHEAD)) {
      if ((input.size ?? Infinity) > SMALL_BYTES || this.#begun.has(input)) continue;
      /** @type {Uint8Array[]} */
      const chunks = [];
      const whole = read(input, 0, (chunk) => chunks.push(chunk) > 0).then(() => chunks);
      // A failure counts at the file's turn.
      whole.catch(() => {});
      this.#begun.set(input, whole);
    }
    const chunks = this.#begun.get(files[first]);
    this.#begun.delete(files[first]);
    return chunks;
  }
}
