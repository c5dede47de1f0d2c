// One attempt to open something. Each trace is read in an engine of its own, so that an attempt which
// fails or is cancelled leaves what is on screen untouched.

/** @import { Baseline, Session } from "../app/session.js" */
/** @import { Source } from "../app/sources.js" */
/** @import { Traces } from "../app/state.js" */
/** @import { Input } from "../engine/calls.js" */
/** @import { Overview } from "../engine/types.js" */
import { Feed } from "../app/feed.js";
import { copyIfSmall, keptSource } from "../app/kept.js";
import { NO_BASELINE, OWN_BASELINE } from "../app/state.js";
import { Engine, Stopped } from "../engine/engine.js";

/** The files list requests, and no trace. */
export class RequestsAlone extends Error {}

export class Load {
  /** @type {Engine[]} */
  #engines = [];
  #isStopped = false;
  /** @type {Feed | undefined} */
  #feed;

  /** @param {ReturnType<import("./progress.js").createProgress>} progress */
  constructor(progress) {
    this.progress = progress;
  }

  /**
   * @param {Input[]} inputs
   * @param {boolean} [apart]
   */
  async read(inputs, apart) {
    const engine = this.#takeEngine();
    this.progress.start(inputs[0].name);
    await copyIfSmall(inputs);
    if (apart) await engine.call("keep_files_apart", null);
    // Files of a followed log that are read beside others are read once.
    const files = inputs.map(({ log: _, ...input }) => input);
    const overview = await engine.call("load", files).catch(async (error) => {
      throw (await engine.call("has_requests", null)) ? new RequestsAlone(error.message) : error;
    });
    return { engine, overview: /** @type {Overview} */ (overview) };
  }

  /** @param {Source} source */
  async follow(source) {
    const engine = this.#takeEngine();
    const feed = new Feed(engine, source);
    this.#feed = feed;
    this.progress.start("the logs");
    const overview = await feed.first((files) => {
      const read = files.length > 0 && `${files[0].name} has no collection yet`;
      this.progress.wait(`Waiting: ${read || "nothing has been written yet"}`);
    });
    return { engine, overview, feed };
  }

  #takeEngine() {
    this.check();
    const engine = Engine.take();
    this.#engines.push(engine);
    engine.onProgress = (progress) => this.progress.show(engine, progress);
    return engine;
  }

  /**
   * The baseline that a state names. That of the session on screen is not read again.
   * @param {Traces} traces
   * @param {Source} source
   * @param {Session | undefined} earlier
   * @param {Input[]} [inputs] of one that is not kept yet
   * @returns {Promise<Baseline | undefined>}
   */
  async baseline(traces, source, earlier, inputs) {
    const key = baselineKey(traces, source);
    if (key === undefined || key === earlier?.baseline?.key)
      return key === undefined ? undefined : earlier?.baseline;
    try {
      const files = inputs ?? (traces.baseline ? (await keptSource(key)).inputs : (source.baseline ?? []));
      const { engine, overview } = await this.read(files);
      return { key, engine, warnings: overview.warnings };
    } catch (error) {
      if (error instanceof Stopped || !(error instanceof Error)) throw error;
      throw new Error(`The baseline could not be opened.\n${error.message}`);
    }
  }

  check() {
    if (this.#isStopped) throw new Stopped();
  }

  stop() {
    this.#isStopped = true;
    this.#feed?.stop();
    for (const engine of this.#engines) engine.stop();
  }
}

/**
 * @param {Traces} traces
 * @param {Source} source
 */
export function baselineKey({ baseline }, source) {
  return baseline === NO_BASELINE || baseline === OWN_BASELINE
    ? undefined
    : (baseline ?? source.baseline?.map(({ url }) => url).join());
}

/**
 * Refuses an addition that gave nothing, or after which an open file could no longer be read.
 * @param {Session} earlier
 * @param {Overview} overview of its files and the added ones
 */
export function checkAddition({ source, overview: before }, overview) {
  const [read, count] = [new Set(overview.read_inputs), source.inputs.length];
  const known = new Set(before.warnings.map((warning) => JSON.stringify(warning)));
  const reasons = overview.warnings
    .filter((warning) => !known.has(JSON.stringify(warning)))
    .map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`);
  const refusal = before.read_inputs.some((input) => !read.has(input))
    ? "Nothing was added, since an open file can no longer be read. Open them all again."
    : !overview.read_inputs.some((input) => input >= count) && "Nothing was added.";
  if (refusal) throw new Error([refusal, ...reasons.slice(0, 5)].join("\n"));
}

/**
 * The open event among more files, which may have put others before it.
 * @param {Session} earlier
 * @param {Engine} engine
 * @returns {Promise<Session["view"]["event"]>}
 */
export async function movedEvent(earlier, engine) {
  const { event } = earlier.view;
  const start = event && (await earlier.engine.call("event", event))?.start_ms;
  if (!event || start === undefined) return event;
  const row = await engine.call("event_at", [earlier.runIndex, event[0], start]);
  return row === null ? undefined : [event[0], row];
}
