// The page's end of a worker. Each trace gets its own, so that a load that fails, is cancelled or
// runs out of memory leaves the trace on screen untouched.

/** @import { Calls, Input, Progress } from "./calls.js" */

import { engineModule, newWorker } from "./assets.js";

/** The engine was stopped on purpose, so there is nothing to tell the user. */
export class Stopped extends Error {}

const OUT_OF_MEMORY = "the browser ran out of memory. Open a part of it, or use the gclens command.";

export class Engine {
  /** @type {Engine | undefined} */
  static #spare;

  /** An engine that is already running, so that a load does not wait for one. */
  static spare() {
    Engine.#spare ??= new Engine();
    return Engine.#spare;
  }

  static take() {
    const engine = Engine.spare();
    Engine.#spare = undefined;
    return engine;
  }

  /** @type {(progress: Progress) => void} */
  onProgress = () => {};
  /** @type {((error: Error) => void) | undefined} */
  onCrash;

  /** What it was given to read, for messages. */
  #subject = "The trace";
  #worker = newWorker();
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #pending = new Map();
  #nextId = 0;
  /** @type {Error | undefined} */
  #ended;
  #started = engineModule().then((module) => this.#send("start", module));

  constructor() {
    // Whoever calls first hears of a failed start.
    this.#started.catch(() => {});
    this.#worker.onerror = () => this.#crash("The engine could not start in this browser.");
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) return this.onProgress(data.progress);
      if (data.crash) {
        const { panic } = data.crash;
        return this.#crash(
          `${this.#subject}: ${panic ? `gclens hit a bug of its own: ${panic}` : OUT_OF_MEMORY}`,
        );
      }
      const call = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ("error" in data) call?.reject(new Error(data.error));
      else call?.resolve(data.result);
    };
  }

  /**
   * @template {keyof Calls} Method
   * @param {Method} method
   * @param {Calls[Method][0]} argument
   * @returns {Promise<Calls[Method][1]>}
   */
  async call(method, argument) {
    await this.#started;
    if (method === "load")
      this.#subject = /** @type {Input[]} */ (argument)
        .map(({ name }) => name)
        .slice(0, 3)
        .join(", ");
    return this.#send(method, argument);
  }

  /** Ends the worker at once, whatever it is doing, and frees its memory. */
  stop(reason = new Stopped()) {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
  }

  /**
   * @param {string} method
   * @param {unknown} argument
   * @returns {Promise<any>}
   */
  #send(method, argument) {
    if (this.#ended) return Promise.reject(this.#ended);
    const id = this.#nextId++;
    this.#worker.postMessage({ id, method, argument });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** @param {string} message */
  #crash(message) {
    const error = new Error(message);
    this.stop(this.onCrash ? new Stopped() : error);
    this.onCrash?.(error);
  }
}
