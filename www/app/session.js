// An open trace: its engine, its state, and the figures of that state. It is the one owner of the
// state: sections keep no copy of it, change it only here, and follow the events below.

/** @import { Feed } from "./feed.js" */
/** @import { EventRef, Span } from "../engine/calls.js" */
/** @import { Overview, RunView, Warning } from "../engine/types.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Frame } from "./section.js" */
/** @import { Source } from "./sources.js" */
/** @import { Entry, State } from "./state.js" */
/** @import { View } from "./view.js" */
import { latest } from "../ui/latest.js";
import { Clock } from "./clock.js";
import { partsOf, viewAfter } from "./growth.js";
import { NO_BASELINE, OWN_BASELINE } from "./state.js";
import { beyondRun, parseSpan, rangeChange, readingOf, selectionOf } from "./view.js";

/**
 * @typedef {object} Events
 * @property {undefined} run another run was chosen, so its sections must be built
 * @property {undefined} figures the figures, or how they are shown, changed
 * @property {undefined} settled the sections show them
 * @property {string[]} choices those of these names changed, and no figure
 * @property {Entry} state the state changed, and how that enters the browser's history
 * @property {undefined} feed a followed log was heard from, or was lost
 * @property {number | undefined} crosshair the pointer is on this moment
 */
/** @typedef {Record<string, string | number | undefined>} Choices undefined stands for the default */
/** @typedef {{ key: string, engine: Engine, warnings: Warning[] }} Baseline it keeps an engine of its own */

const MOST_BUSY_MS = 10;

export class Session {
  /** The figures of the selection. @type {RunView} */
  current;
  /** The figures of the whole run, which decide what sections it has. @type {RunView} */
  whole;
  /** @type {Clock} */
  clock;
  /** @type {Baseline | undefined} */
  baseline;

  /** @type {State} */
  #state;
  /** @type {{ event: keyof Events, listener: (detail: any) => unknown, lasting: boolean }[]} */
  #listeners = [];
  /** What each step of `#compute` was last done for. @type {Map<string, string>} */
  #done = new Map();
  /** What a followed log holds now, until it is shown. @type {Overview | undefined} */
  #next;
  #updates = 0;
  /** What the open run has had data for so far. @type {Set<string>} */
  #parts = new Set();
  #refresh = latest(() => this.#compute());

  /**
   * @param {Frame} frame
   * @param {{ engine: Engine, source: Source, overview: Overview, feed?: Feed }} trace
   * @param {State} state
   */
  constructor(frame, { engine, source, overview, feed }, state) {
    this.frame = frame;
    this.engine = engine;
    this.source = source;
    this.overview = overview;
    this.feed = feed;

    this.#state = state;
    // All are set before any section exists.
    this.current = this.whole = this.clock = /** @type {any} */ (undefined);
  }

  get state() {
    return this.#state;
  }

  get view() {
    return this.#state.view;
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

  /** A stretch of time that the timeline points out. */
  get highlight() {
    return parseSpan(this.choice("range.mark"));
  }

  /** The lengths by which the user picked pauses. */
  get durations() {
    return parseSpan(this.choice("pauses.lengths"));
  }

  /** False for a shared report that kept only some pauses, from which no new figure can follow. */
  get hasEveryRow() {
    return !this.overview.reduced;
  }

  /** What the figures cover. In a shortened report that is the sender's selection, whatever is in view. */
  get scope() {
    const frozen = this.overview.reduced?.[this.runIndex].selection;
    const { hideKind = [], hideCause = [] } = this.view;
    if (!frozen) return { range: this.report.time && this.range, hidden: [...hideKind, ...hideCause] };
    const [{ from_ms, to_ms }, [start, end]] = [frozen, this.whole.extent];
    /** @type {Span | undefined} */
    const range = (from_ms ?? to_ms) === null ? undefined : [from_ms ?? start, to_ms ?? end];
    return { range: this.report.time && range, hidden: [...frozen.hidden_kinds, ...frozen.hidden_causes] };
  }

  get isComparing() {
    return (
      Boolean(this.#baselineEngine) || (this.overview.has_comparison && this.#state.baseline !== NO_BASELINE)
    );
  }

  get #baselineEngine() {
    return this.#state.baseline === OWN_BASELINE && this.hasEveryRow ? this.engine : this.baseline?.engine;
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
   * @param {Entry} entry
   */
  change(change, entry = "push") {
    return this.show({ ...this.#state, view: { ...this.view, ...change } }, entry);
  }

  /**
   * @param {State} state of this same trace
   * @param {Entry} [entry] absent for one that came from the history
   */
  show(state, entry) {
    this.#set(state, entry);
    return this.#refresh();
  }

  /**
   * Settles when the page shows what a followed log holds now.
   * @param {Overview} overview
   */
  catchUp(overview) {
    this.#next = overview;
    return this.#refresh();
  }

  goToNewest() {
    const { latest } = this.overview.runs[this.runIndex];
    return latest === this.runIndex ? this.selectRange(undefined) : this.chooseRun(latest);
  }

  /** Text from a URL, which may be anything. @param {string} name with a dot: `arenas.list` */
  choice(name) {
    return this.view.choices?.[name];
  }

  /**
   * Changes what a section has picked. No figure is computed anew: those who `follow` it are told.
   * @param {Choices} changes
   * @param {Entry} entry
   */
  choose(changes, entry = "replace") {
    this.#set({ ...this.#state, view: { ...this.view, ...this.withChoices(changes) } }, entry);
    return this.emit("choices", Object.keys(changes));
  }

  /**
   * @param {string} group what the names of some choices start with
   * @param {() => unknown} listener
   */
  follow(group, listener) {
    this.on("choices", (names) => names.some((name) => name.startsWith(`${group}.`)) && listener());
  }

  /**
   * Choices as a part of a change to the view.
   * @param {Choices} changes
   * @returns {View}
   */
  withChoices(changes) {
    const all = Object.entries({ ...this.view.choices, ...changes });
    const set = all.filter(([, value]) => value !== undefined).map(([name, value]) => [name, String(value)]);
    return { choices: Object.fromEntries(set) };
  }

  /**
   * @param {number} run
   * @param {string} [section] to stay at
   */
  async chooseRun(run, section) {
    const baseline = this.#state.baseline === OWN_BASELINE ? undefined : this.#state.baseline;
    await this.show({ ...this.#state, baseline, view: { ...beyondRun(this.view), run, section } }, "push");
    if (section) scrollToSection(section);
  }

  /**
   * The choices named `range.` belong to one range, and end with it.
   * @param {Span | undefined} range
   * @param {View} also what else changes in the same step of the history
   * @param {Choices} choices
   */
  selectRange(range, also = {}, choices = {}) {
    const ended = Object.keys(this.view.choices ?? {}).filter((name) => name.startsWith("range."));
    const changed = this.withChoices({
      ...Object.fromEntries(ended.map((name) => [name, undefined])),
      ...choices,
    });
    return this.change({ ...rangeChange(range, this.whole.extent), ...changed, ...also });
  }

  /**
   * Zooms the timeline to a stretch of time with some room around it, and points it out.
   * @param {Span} span
   * @param {EventRef} [event] to select as well
   * @param {{ isTight?: boolean, choices?: Choices }} options without room, the figures are of it alone
   */
  async reveal([from, to], event, { isTight = false, choices = {} } = {}) {
    const [start, end] = this.whole.extent;
    const room = isTight && from < to ? 0 : Math.max((to - from) / 2, 0.01);
    const mark = event || isTight ? undefined : String([from, to]);
    /** @type {Span} */
    const range = [Math.max(start, from - room), Math.min(end, to + room)];
    await this.selectRange(range, { event, section: "timeline" }, { ...choices, "range.mark": mark });
    scrollToSection("timeline");
  }

  /** @param {string} section */
  goToSection(section) {
    scrollToSection(section);
    this.#set({ ...this.#state, view: { ...this.view, section } }, "push");
  }

  /** Opens an event's details below the timeline. @param {EventRef} event */
  async inspect(event) {
    await this.change({ event, section: "timeline" });
    document.querySelector(".inspector")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {State} state
   * @param {Entry} [entry]
   */
  #set(state, entry) {
    this.#state = state;
    if (entry) this.emit("state", entry);
  }

  /**
   * Does a step unless it was last done for the same, and says whether it did.
   * @param {string} step
   * @param {unknown[]} subject
   * @param {() => Promise<unknown>} work
   */
  async #unlessDone(step, subject, work) {
    const key = JSON.stringify(subject);
    if (this.#done.get(step) === key) return false;
    await work();
    this.#done.set(step, key);
    return true;
  }

  /** @param {Overview} next */
  #adopt(next) {
    const view = viewAfter(this, next);
    [this.overview, this.#next, this.#updates] = [next, undefined, this.#updates + 1];
    if (view !== this.view) this.#set({ ...this.#state, view }, "replace");
  }

  async #compute() {
    let isUpdate = Boolean(this.#next);
    if (this.#next) this.#adopt(this.#next);
    const [{ engine, baseline, isComparing, runIndex: run }, { start, clock, zone }] = [this, this.view];
    const [other, updates, { key }] = [this.#baselineEngine, this.#updates, this.overview.runs[run]];
    const select = (/** @type {View} */ view) =>
      this.#unlessDone("select", [run, view, updates], async () => {
        this.current = await engine.call("select", { run, view, latest: isUpdate });
        isUpdate = false;
      });
    const [view, reading, chosen] = [selectionOf(this.view), readingOf(this.view), this.#baselineRun()];
    await this.#unlessDone("whole", [run, reading, updates], async () => {
      await select(selectionOf(reading));
      this.whole = this.current;
    });
    await select(view);
    await this.#unlessDone("clock", [run, start, clock, zone, updates], async () => {
      this.clock = new Clock(await engine.call("set_clock", { clock, zone }));
    });
    await this.#unlessDone(
      "compare",
      other ? [baseline?.key ?? updates, run, view, chosen] : [isComparing],
      async () => {
        /** @type {[string, number][]} */
        const runs = this.overview.runs.map(({ format, listed_pauses }) => [format, listed_pauses]);
        const cut = await other?.call("to_baseline", { view, runs, run, chosen });
        await engine.call("compare_with", cut ? { baseline: cut } : isComparing ? "received" : "nothing");
      },
    );
    const [opened, startedAt] = [this.feed ? key : run, performance.now()];
    await this.#unlessDone("parts", [opened], async () => this.#parts.clear());
    for (const part of this.feed ? partsOf(this) : []) this.#parts.add(part);
    await this.#unlessDone("sections", [opened, start, isComparing, this.#parts.size], () => {
      this.#listeners = this.#listeners.filter((entry) => entry.lasting);
      return this.emit("run");
    });
    await this.#showFigures(startedAt);
    await this.emit("settled");
  }

  /**
   * As `emit("figures")`, with breaks, since filling all sections at once would hold up the user's input.
   * @param {number} busySince
   */
  async #showFigures(busySince) {
    let [shown, breakAt] = [Promise.resolve(), busySince + MOST_BUSY_MS];
    for (const { listener } of this.#listeners.filter(({ event }) => event === "figures")) {
      if (performance.now() > breakAt) {
        await new Promise((resolve) => setTimeout(resolve));
        breakAt = performance.now() + MOST_BUSY_MS;
      }
      shown = Promise.all([shown, listener(undefined)]).then(() => {});
      // It may fail during a break, before it is awaited.
      shown.catch(() => {});
    }
    return shown;
  }

  #baselineRun() {
    const number = this.choice("compare.run") ?? "";
    return /^[1-9]\d{0,8}$/.test(number) ? Number(number) - 1 : undefined;
  }
}

/** @param {string} id */
export function scrollToSection(id) {
  document.getElementById(id)?.scrollIntoView({ block: "start" });
}
