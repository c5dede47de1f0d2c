// The page's end of a worker. Each trace gets its own, so that a load that fails, is cancelled or
// runs out of memory leaves the trace on screen untouched.

/** @import { Calls, Input, Progress } from "./calls.js" */
/** @import { Part } from "./parts.js" */
/** @typedef {{ method: string, argument: unknown, resolve: (result: any) => void, reject: (error: Error) => void }} Call */

import { engineModule, moduleToGoOn, newWorker, savedFragment } from "./assets.js";
import { PART_NAMES, PARTS } from "./parts.js";

const link = savedFragment ?? /[#&]r=[^&]+/.exec(location.hash)?.[0];
/** The parts of the engine that a new worker gets. The list only grows. @type {Part[]} */
let parts = [];
need(link === undefined ? "log" : "link");
// A short link seldom holds rows to analyse.
if (link !== undefined && link.length > 2000) need("analysis");

/** @param {Part} part */
function need(part) {
  parts = withPart(parts, part);
}

/**
 * @param {Part[]} had
 * @param {Part} part
 */
function withPart(had, part) {
  return PART_NAMES.filter((name) => [...had, ...PARTS[part], part].includes(name));
}

/** The engine was stopped on purpose, so there is nothing to tell the user. */
export class Stopped extends Error {}

/** The calls that later ones depend on, each until the next of its kind. */
const LASTING = ["keep_files_apart", "load", "replace_inputs", "select", "set_clock", "compare_with"];

/**
 * Whether a call is known to need the part `share`. A running worker takes that up beforehand, where
 * a trap would have it read a large log again.
 * @param {keyof Calls} method
 * @param {unknown} argument
 */
function needsShare(method, argument) {
  if (method === "compare_with") return argument !== "nothing";
  return ["link", "markdown", "report_json", "saved_page", "table_csv", "to_baseline"].includes(method);
}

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
    if (Engine.#spare && Engine.#spare.#parts.length < parts.length) {
      Engine.#spare.stop();
      Engine.#spare = undefined;
    }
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
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Part[]} */
  #parts = [];
  /** What was done, to be done again by a worker with more parts. @type {Map<string, unknown>} */
  #done = new Map();
  /** @type {Map<number, Call>} */
  #pending = new Map();
  #nextId = 0;
  /** @type {Error | undefined} */
  #ended;
  /** @type {Promise<unknown> | undefined} */
  #started = this.#start();

  #start() {
    const worker = newWorker();
    this.#worker?.terminate();
    [this.#worker, this.#parts] = [worker, parts];
    worker.onerror = () => this.#crash("The engine could not start in this browser.");
    worker.onmessage = ({ data }) => {
      if (data.progress) return this.onProgress(data.progress);
      if (data.crash) return this.#trapped(data.crash);
      const call = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ("error" in data) return call?.reject(new Error(data.error));
      if (call && LASTING.includes(call.method)) this.#done.set(call.method, call.argument);
      call?.resolve(data.result);
    };
    const started = engineModule(parts)
      .then((module) => this.#send("start", module))
      .then(() => this.#repeatDone());
    // The next call tries again, and hears of it if that fails too.
    started.catch(() => {
      this.#started = undefined;
    });
    return started;
  }

  /**
   * A trap that is no panic and names no missing part is a failed allocation.
   * @param {{ panic: string, partNumber: number }} crash
   */
  #trapped({ panic, partNumber }) {
    const part = PART_NAMES[partNumber - 1];
    if (panic || !part || this.#parts.includes(part)) {
      return this.#crash(
        `${this.#subject}: ${panic ? `gclens hit a bug of its own: ${panic}` : OUT_OF_MEMORY}`,
      );
    }
    for (const it of [...this.#parts, part]) need(it);
    const calls = [...this.#pending.values()];
    this.#pending.clear();
    this.#started = this.#start();
    for (const { method, argument, resolve, reject } of calls) {
      this.#started.then(() => this.#send(method, argument)).then(resolve, reject);
    }
  }

  /** @param {Part} part */
  async #takeUp(part) {
    const [had, more] = [this.#parts, withPart(this.#parts, part)];
    if (had.includes(part)) return;
    const module = await moduleToGoOn(more);
    // Meanwhile another call may have taken it up, or had the worker replaced.
    if (had === this.#parts) {
      this.#parts = more;
      // Not a call, which a later worker would repeat.
      this.#worker?.postMessage({ method: "go_on_with", argument: module });
    }
    await this.#started;
  }

  async #repeatDone() {
    for (const method of LASTING.filter((it) => this.#done.has(it))) {
      await this.#send(method, this.#done.get(method));
    }
  }

  /**
   * @template {keyof Calls} Method
   * @param {Method} method
   * @param {Calls[Method][0]} argument
   * @returns {Promise<Calls[Method][1]>}
   */
  async call(method, argument) {
    if (this.#ended) throw this.#ended;
    this.#started ??= this.#start();
    await this.#started;
    if (needsShare(method, argument)) await this.#takeUp("share");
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
    this.#worker?.terminate();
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
    this.#worker?.postMessage({ id, method, argument });
    return new Promise((resolve, reject) => this.#pending.set(id, { method, argument, resolve, reject }));
  }

  /** @param {string} message */
  #crash(message) {
    const error = new Error(message);
    this.stop(this.onCrash ? new Stopped() : error);
    this.onCrash?.(error);
  }
}
