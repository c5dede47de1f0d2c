// Keeps an engine current with the logs that `gclens view --follow` serves.

/** @import { Input } from "../engine/calls.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Session } from "./session.js" */
/** @import { Source } from "./sources.js" */

import { Stopped } from "../engine/engine.js";

/** The server answers within 30 s even without news. */
const PATIENCE_MS = 40_000;
const RETRY_MS = 3000;
/** Between updates the page rests as long as the last one took, within these limits. */
const LEAST_REST_MS = 300;
const MOST_REST_MS = 600;
const ENDED_EMPTY = "The input ended with nothing in it.";

class Unreachable extends Error {}

export class Feed {
  /** @type {"following" | "ended" | "gone" | "failed"} */
  state = "following";
  /** When the figures were last known to be current. */
  heardAt = new Date();
  /** Why it failed. */
  reason = "";
  /** Of the listing that the engine has read. */
  #version = "";
  #listedAt = 0;
  #stopped = new AbortController();

  /**
   * @param {Engine} engine
   * @param {Source} source its inputs are kept current
   */
  constructor(engine, source) {
    this.engine = engine;
    this.source = source;
  }

  stop() {
    this.#stopped.abort();
  }

  /**
   * Waits until the logs hold a run.
   * @param {(files: Input[]) => void} onWait
   */
  async first(onWait) {
    for (;;) {
      const overview = await this.#read();
      if (overview) return overview;
      if (this.state === "ended") throw new Error(ENDED_EMPTY);
      onWait(this.source.inputs);
      await rest(LEAST_REST_MS);
    }
  }

  /**
   * Updates the session until the input ends or the feed is stopped.
   * @param {Session} session
   */
  async run(session) {
    while (this.state !== "ended" && !this.#stopped.signal.aborted) {
      try {
        const overview = await this.#read();
        // A button that is replaced while it is pressed gives no click.
        while (overview && document.querySelector(".content :is(button, summary, tr):active"))
          await rest(100);
        if (overview) await session.catchUp(overview);
        await session.emit("feed");
        await rest(Math.min(Math.max(performance.now() - this.#listedAt, LEAST_REST_MS), MOST_REST_MS));
      } catch (error) {
        if (error instanceof Stopped) return;
        this.state = error instanceof Unreachable ? "gone" : "failed";
        this.reason = error instanceof Error ? error.message : "";
        // The next listing comes at once, and not only with news.
        this.#version = "";
        await session.emit("feed");
        await rest(RETRY_MS);
      }
    }
  }

  /** Waits for news, and has the engine read it. Gives nothing if there was none, or there is no run yet. */
  async #read() {
    const { version, ended, files } = await this.#listing();
    const hasNews = String(version) !== this.#version && files.length > 0;
    this.#listedAt = performance.now();
    this.source.inputs = files.map((file) => ({
      ...file,
      ended,
      url: new URL(file.url ?? "", location.href).href,
    }));
    const overview = hasNews ? await this.engine.call("load", this.source.inputs) : null;
    [this.#version, this.heardAt, this.state] = [String(version), new Date(), ended ? "ended" : "following"];
    return overview;
  }

  /** @returns {Promise<{ version: number, ended: boolean, files: Input[] }>} */
  async #listing() {
    const signal = AbortSignal.any([this.#stopped.signal, AbortSignal.timeout(PATIENCE_MS)]);
    try {
      return await (await fetch(`served.json?after=${this.#version}`, { signal })).json();
    } catch {
      throw this.#stopped.signal.aborted
        ? new Stopped()
        : new Unreachable("gclens view is no longer serving these files.");
    }
  }
}

/** @param {number} ms */
function rest(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
