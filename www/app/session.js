// An open trace: its engine, the view, and the figures of that view. Sections read it and change it.

/** @import { EventRef, Span } from "../engine/calls.js" */
/** @import { Overview, RunView, Warning } from "../engine/types.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Source } from "./sources.js" */
/** @import { View } from "./view.js" */

import { latest } from "../ui/latest.js";
import { Clock } from "./clock.js";
import { rangeChange, selectionOf } from "./view.js";

/**
 * @typedef {object} Events
 * @property {undefined} run another run was chosen, so its sections must be built
 * @property {undefined} figures the figures, or how they are shown, changed
 * @property {"push" | "replace"} view the view changed, and how that enters the browser's history
 * @property {number | undefined} crosshair the pointer is on this moment
 * @property {Span | undefined} durations the user picked pauses by their length
 */

export class Session {
  /** The figures of the selection. @type {RunView} */
  current;
  /** The figures of the whole run, which decide what sections it has. @type {RunView} */
  whole;
  /** A stretch of time that the timeline points out. @type {Span | undefined} */
  highlight;
  /** @type {Span | undefined} */
  durations;

  /** What reading the baseline gave. Present while there is a comparison. @type {Warning[] | undefined} */
  baselineWarnings;
  /** @type {{ event: keyof Events, listener: (detail: any) => unknown, lasting: boolean }[]} */
  #listeners = [];
  /** What `current` was computed for, and of which run. */
  #computed = { run: "", options: "" };
  #refresh = latest(() => this.#compute());

  /**
   * @param {Engine} engine
   * @param {Source} source
   * @param {Overview} overview
   * @param {View} view
   */
  constructor(engine, source, overview, view) {
    this.engine = engine;
    this.source = source;
    this.overview = overview;
    this.view = view;
    // Both are set before any section exists.
    this.current = this.whole = /** @type {any} */ (undefined);
  }

  get runIndex() {
    const [{ run }, { runs, default_run }] = [this.view, this.overview];
    return run !== undefined && run < runs.length ? run : default_run;
  }

  get report() {
    return this.current.report;
  }

  /** What is selected on the timeline; absent when that is everything. @returns {Span | undefined} */
  get range() {
    const [{ from, to }, { extent }] = [this.view, this.whole];
    return from === undefined && to === undefined ? undefined : [from ?? extent[0], to ?? extent[1]];
  }

  /** False for a shared report that kept only some pauses, from which no new figure can follow. */
  get hasEveryRow() {
    return !this.overview.reduced;
  }

  get clock() {
    return new Clock(this.whole.report.time, this.view);
  }

  /**
   * A section's listeners end with its run; `lasting` ones with the session.
   * @template {keyof Events} Event
   * @param {Event} event
   * @param {(detail: Events[Event]) => unknown} listener
   */
  on(event, listener, { lasting = false } = {}) {
    this.#listeners.push({ event, listener, lasting });
  }

  /**
   * @template {keyof Events} Event
   * @param {Event} event
   * @param {Events[Event]} [detail]
   */
  emit(event, detail) {
    const listeners = this.#listeners.filter((entry) => entry.event === event);
    return Promise.all(listeners.map(({ listener }) => listener(detail)));
  }

  /**
   * Settles when the figures and charts show the change.
   * @param {View} change
   * @param {"push" | "replace"} history
   */
  change(change, history = "push") {
    this.view = { ...this.view, ...change };
    this.emit("view", history);
    return this.#refresh();
  }

  /** Shows a view that came from the URL. @param {View} view */
  restore(view) {
    this.view = view;
    this.highlight = undefined;
    return this.#refresh();
  }

  /** Builds the sections anew, after something changed which of them apply. */
  rebuild() {
    this.#computed = { run: "", options: "" };
    return this.#refresh();
  }

  /** @param {number} run */
  chooseRun(run) {
    const { clock, zone, goal, limit, resident } = this.view;
    this.view = {};
    return this.change({ run, clock, zone, goal, limit, resident });
  }

  /**
   * @param {Span | undefined} range
   * @param {View} also what else changes in the same step of the history
   */
  selectRange(range, also = {}) {
    this.highlight = undefined;
    return this.change({ ...rangeChange(range, this.whole.extent), ...also });
  }

  /**
   * Zooms the timeline to a stretch of time with some room around it, and points it out.
   * @param {Span} span
   * @param {EventRef} [event] to select as well
   */
  async reveal([from, to], event) {
    const [start, end] = this.whole.extent;
    const room = Math.max((to - from) / 2, 0.01);
    this.highlight = event ? undefined : [from, to];
    const range = rangeChange([Math.max(start, from - room), Math.min(end, to + room)], this.whole.extent);
    await this.change({ ...range, event, section: "timeline" });
    scrollToSection("timeline");
  }

  /** @param {string} section */
  goToSection(section) {
    this.view = { ...this.view, section };
    scrollToSection(section);
    return this.emit("view", "push");
  }

  /** Opens an event's details below the timeline. @param {EventRef} event */
  async inspect(event) {
    await this.change({ event, section: "timeline" });
    document.querySelector(".inspector")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Span | undefined} durations */
  pickDurations(durations) {
    this.durations = durations;
    return this.emit("durations", durations);
  }

  async #compute() {
    const { start } = this.view;
    const [run, view] = [this.runIndex, selectionOf(this.view)];
    const wanted = { run: JSON.stringify([run, start]), options: JSON.stringify(view) };
    const isNewRun = wanted.run !== this.#computed.run;
    if (isNewRun) {
      const everything = selectionOf({ start });
      this.whole = this.current = await this.engine.call("select", { run, view: everything });
      this.#computed = { run: wanted.run, options: JSON.stringify(everything) };
    }
    if (wanted.options !== this.#computed.options) {
      this.current = await this.engine.call("select", { run, view });
      this.#computed = wanted;
    }
    if (isNewRun) {
      this.#listeners = this.#listeners.filter((entry) => entry.lasting);
      this.highlight = this.durations = undefined;
      await this.emit("run");
    }
    await this.emit("figures");
  }
}

/** @param {string} id */
export function scrollToSection(id) {
  document.getElementById(id)?.scrollIntoView({ block: "start" });
}
