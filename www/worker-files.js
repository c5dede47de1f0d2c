// Reads separate files on several cores: helpers parse them, and this worker adopts them in order.
// See src/load/apart.

/** @import { Ask, EngineSession, FilePlan, Input } from "./engine/calls.js" */
/** @import { Helpers } from "./worker-helpers.js" */

import { read } from "./worker-read.js";

/** Less is parsed sooner than the helpers and their part of the engine have come. */
const LEAST_BYTES = 8 << 20;
/** A larger file would be held twice for a while, and show no progress. */
const MOST_FILE_BYTES = 256 << 20;
/** As in src/load/part. */
const MOST_HELPERS = 8;
/** A helper goes on with other files while a larger one is awaited. */
const FILES_AHEAD = 4;

/** @param {[Input, FilePlan]} job */
export async function parseFile([input, plan]) {
  const job = new wasm_bindgen.FileJob(plan);
  await read(input, 0, (chunk) => job.push(chunk));
  return job.finish();
}

/** @param {Input} input */
function bytesApart({ size = 0, requests }) {
  return !requests && size <= MOST_FILE_BYTES ? size : 0;
}

export class FilesApart {
  /** By the index of their file. @type {Map<number, Promise<Uint8Array | undefined>>} */
  #begun = new Map();
  /** How far ids are ahead of indices, by which those were begun. */
  #shift = 0;
  #ahead = Infinity;
  #files;
  #load;

  /**
   * @param {Input[]} files
   * @param {{ session: EngineSession, ask: Ask, helpers: Helpers }} load
   */
  constructor(files, load) {
    this.#files = files;
    this.#load = load;
    const bytes = files.slice(1).reduce((sum, input) => sum + bytesApart(input), 0);
    // The browser's reading of the files takes a core.
    this.isWorthIt = load.helpers.cores > 2 && bytes >= LEAST_BYTES;
  }

  /**
   * Begins the files after this one, and says whether it was adopted. If not, it must be pushed.
   * @param {number} index
   */
  async adopt(index) {
    const { session, ask, helpers } = this.#load;
    const turn = this.isWorthIt && ask("next_turn", null);
    if (!turn) return false;
    // An archive takes several ids and a stray file none, and where there is one there are more.
    if (turn.file_id - index !== this.#shift) {
      this.#begun.clear();
      [this.#shift, this.#ahead] = [turn.file_id - index, 0];
    }
    const most = Math.min(helpers.cores, MOST_HELPERS);
    this.#ahead = Math.min(this.#ahead + 1, FILES_AHEAD * most);
    for (const [before, input] of this.#files.slice(index + 1, index + 1 + this.#ahead).entries()) {
      const [later, size] = [before + 1, bytesApart(input)];
      if (size === 0 || this.#begun.has(index + later)) continue;
      const plan = {
        turn,
        later,
        name: input.name,
        is_in_folder: Boolean(input.folder),
        size,
        cores: helpers.cores,
      };
      this.#begun.set(index + later, helpers.call(most, "parse_file", [input, plan]));
    }
    const parsed = await this.#begun.get(index);
    this.#begun.delete(index);
    return parsed !== undefined && session.adopt_file(parsed);
  }
}
