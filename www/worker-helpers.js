// More workers that run this same script, and parse for the one that loads.

/** One that fails gives nothing, which costs only time. */
class Helper {
  /** @type {Map<number, (parsed?: Uint8Array) => void>} */
  pending = new Map();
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
      this.pending.get(data.id)?.(data.result);
      this.pending.delete(data.id);
    };
    this.#started = this.#send("start", module, Promise.resolve());
  }

  /**
   * @param {string} method
   * @param {unknown} argument
   */
  call(method, argument) {
    return this.#send(method, argument, this.#started);
  }

  /**
   * @param {string} method
   * @param {unknown} argument
   * @param {Promise<unknown>} after
   * @returns {Promise<Uint8Array | undefined>}
   */
  #send(method, argument, after) {
    const id = this.#nextId++;
    after.then(() => this.#worker?.postMessage({ id, method, argument }));
    return new Promise((resolve) => (this.#worker ? this.pending.set(id, resolve) : resolve(undefined)));
  }

  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const resolve of this.pending.values()) resolve();
  }
}

/** Those of one load. */
export class Helpers {
  /** Some browsers let no worker start another. */
  cores = typeof Worker === "undefined" ? 1 : navigator.hardwareConcurrency || 1;
  /** @type {Helper[]} */
  #all = [];
  #module;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * Gives a job to the least busy.
   * @param {number} most how many there may be
   * @param {"parse_part" | "parse_file"} method
   * @param {unknown} argument
   */
  call(most, method, argument) {
    if (this.#all.length < most && this.#all.every(({ pending }) => pending.size > 0)) {
      this.#all.push(new Helper(this.#module));
    }
    const helper = this.#all.reduce((best, it) => (it.pending.size < best.pending.size ? it : best));
    return helper.call(method, argument);
  }

  stop() {
    for (const helper of this.#all.splice(0)) helper.stop();
  }
}
