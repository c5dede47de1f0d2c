// The page around a report: which of its four states it is in, what it has open, and what went wrong.

/** @import { Baseline } from "../app/session.js" */
/** @import { Source } from "../app/sources.js" */
/** @import { Entry, State, Traces } from "../app/state.js" */
/** @import { View } from "../app/view.js" */
/** @import { Input } from "../engine/calls.js" */
/** @import { Overview } from "../engine/types.js" */
import { keep, Lost, newKey } from "../app/kept.js";
import { Session, scrollToSection } from "../app/session.js";
import { localSource, namedSource } from "../app/sources.js";
import { NO_BASELINE, OWN_BASELINE, readAddress, writeAddress } from "../app/state.js";
import { beyondRun } from "../app/view.js";
import { askNow } from "../engine/assets.js";
import { Engine, Stopped } from "../engine/engine.js";
import { showSections } from "../sections/index.js";
import { button, el } from "../ui/dom.js";
import { showBar } from "./bar.js";
import { createKeptNotice } from "./kept-notice.js";
import { baselineKey, checkAddition, Load, movedEvent, RequestsAlone } from "./load.js";
import { createProgress } from "./progress.js";
import { warmUp } from "./warm-up.js";
import { createWelcome } from "./welcome.js";

/** @typedef {(read: { engine: Engine, overview: Overview }) => View | Promise<View>} ViewOf */

export class Shell {
  /** @type {Session | undefined} */
  session;
  /** @type {Load | undefined} */
  #loading;
  #alerts = el("div", { class: "alerts" });
  #content = el("div", { class: "content" });
  #progress = createProgress(() => this.#cancel());
  #welcome;
  /** @type {(() => void) | undefined} */
  #stopWarmUp;
  /** The names of files that the address refers to, and that were too large to keep. */
  #lostNames = "";

  /**
   * @param {HTMLElement} bar
   * @param {HTMLElement} main
   * @param {(options?: { add?: boolean }) => void} chooseFiles
   */
  constructor(bar, main, chooseFiles) {
    this.bar = bar;
    this.main = main;
    this.chooseFiles = chooseFiles;
    this.#welcome = createWelcome(this);
    main.append(this.#alerts, this.#progress.element, this.#content, createKeptNotice());
    this.#showWelcome();
  }

  /** Shows what the URL names. */
  async followUrl() {
    const [address, { href }, { session }] = [readAddress(), location, this];
    const { parameters, ...traces } = address;
    const isOpen = session?.state.trace === traces.trace;
    this.#lostNames = "";
    if (session && isOpen && traces.apart === Boolean(session.state.apart)) {
      return this.#restore(session, { ...traces, view: askNow("parse_view", parameters ?? "") });
    }
    try {
      this.#cancel();
      if (/^local=/.test(traces.trace)) this.main.dataset.state = "loading";
      const source = isOpen ? session.source : await namedSource(traces.trace);
      if (href !== location.href) return;
      if (source) return await this.#open(source, traces, viewIn(parameters), "replace");
      this.#showWelcome();
      this.#stopWarmUp ??= warmUp();
    } catch (error) {
      if (error instanceof Lost) this.#lostNames = namesOf(error.inputs ?? []);
      this.fail(error);
    }
  }

  /** @param {Input[]} inputs */
  openInputs(inputs) {
    if (inputs.length === 0) return;
    const { parameters, ...traces } =
      namesOf(inputs) === this.#lostNames ? readAddress() : { parameters: undefined };
    this.#lostNames = "";
    const orElse = (/** @type {unknown} */ error) =>
      error instanceof RequestsAlone && this.session?.hasEveryRow ? this.addInputs(inputs) : this.fail(error);
    return this.#open(localSource(inputs), traces, viewIn(parameters), "push", orElse);
  }

  /** Reads more files beside the open ones, and keeps all else. @param {Input[]} added */
  addInputs(added) {
    const { session } = this;
    if (!session) return this.openInputs(added);
    const source = localSource([...session.source.inputs, ...added], session.source.baseline);
    /** @param {Parameters<ViewOf>[0]} read */
    const viewOf = async ({ engine, overview }) => {
      checkAddition(session, overview);
      return { ...session.view, run: session.runIndex, event: await movedEvent(session, engine) };
    };
    return this.#open(source, session.state, viewOf, "push");
  }

  /** @param {boolean} apart */
  keepFilesApart(apart) {
    const { session } = this;
    const viewOf = () => ({ ...beyondRun(session?.view ?? {}), section: "input" });
    return session && this.#open(session.source, { ...session.state, apart }, viewOf, "push");
  }

  /** @param {Input[]} [inputs] */
  async compareWith(inputs) {
    const { session } = this;
    if (!session) return;
    const view = {
      ...session.view,
      ...session.withChoices({ "compare.run": undefined, "compare.baseline": undefined }),
    };
    const baseline = inputs ? newKey() : NO_BASELINE;
    await this.#restore(session, { ...session.state, baseline, view }, "push", inputs);
    if (session.baseline?.key === baseline) scrollToSection("compare");
  }

  /**
   * @param {number} run
   * @param {number} baseline
   */
  async compareRuns(run, baseline) {
    const { session } = this;
    if (!session) return;
    const { choices, ...kept } = beyondRun(session.view);
    const view = {
      ...kept,
      run,
      section: "compare",
      choices: { ...choices, "compare.run": String(baseline + 1) },
    };
    await this.#restore(session, { ...session.state, baseline: OWN_BASELINE, view }, "push");
    scrollToSection("compare");
  }

  /** @param {string} fragment */
  go(fragment) {
    history.pushState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
    return this.followUrl();
  }

  /** A load failed. What was on screen stays. @param {unknown} error */
  fail(error) {
    if (error instanceof Stopped) return;
    this.#cancel();
    this.main.dataset.state = "failed";
    this.alert(error);
  }

  /** @param {unknown} error */
  alert(error) {
    if (error instanceof Stopped) return;
    const [first, ...rest] = (error instanceof Error ? error.message : String(error)).split("\n");
    const detail = rest.length > 0 && el("p", { class: "alert-detail" }, rest.join("\n").trim());
    const dismiss = button("Dismiss", () => this.clearAlert());
    const text = el("div", {}, el("p", { class: "alert-title" }, first), detail);
    this.#alerts.replaceChildren(el("div", { class: "alert", role: "alert" }, text, dismiss));
    this.#alerts.scrollIntoView({ block: "nearest" });
  }

  clearAlert() {
    this.#settle();
  }

  /**
   * Shows another state of the open trace.
   * @param {Session} session
   * @param {State} state
   * @param {Entry} [entry]
   * @param {Input[]} [inputs] of a baseline that was just chosen
   */
  async #restore(session, state, entry, inputs) {
    this.#cancel();
    const earlier = session.baseline;
    if (baselineKey(state, session.source) === earlier?.key) return session.show(state, entry);
    const load = this.#begin();
    try {
      const baseline = await load.baseline(state, session.source, session, inputs);
      if (baseline && inputs) await keep({ key: baseline.key, inputs });
      load.check();
      this.#loading = undefined;
      this.#setBaseline(session, baseline);
      await session.show(state, entry);
      earlier?.engine.stop();
      this.#settle();
    } catch (error) {
      if (error instanceof Stopped) return;
      this.#cancel();
      this.alert(error);
    }
  }

  /**
   * @param {Source} source
   * @param {Partial<Traces>} traces
   * @param {ViewOf} viewOf
   * @param {Entry} entry
   * @param {(error: unknown) => unknown} onFailure
   */
  async #open(source, { baseline: key, apart }, viewOf, entry, onFailure = (error) => this.fail(error)) {
    const load = this.#begin();
    try {
      const read = await (source.isFollowed ? load.follow(source) : load.read(source.inputs, apart));
      const state = { trace: source.key, baseline: key, apart, view: await viewOf(read) };
      const session = new Session(this, { ...read, source }, state);
      // The trace is worth showing without its baseline.
      const baseline = await load
        .baseline(state, source, this.session)
        .catch((/** @type {Error} */ error) => error);
      const isNew = source.key.startsWith("local=") && entry === "push" && source !== this.session?.source;
      if (isNew) await keep(source, () => read.engine.call("replace_inputs", source.inputs));
      load.check();
      if (!(baseline instanceof Error)) this.#setBaseline(session, baseline);
      session.on("run", () => this.#showRun(session, entry), { lasting: true });
      await session.show(state);
      this.#adopt(session);
      if (baseline instanceof Error) this.alert(baseline);
    } catch (error) {
      await onFailure(error);
    }
  }

  #begin() {
    this.#cancel();
    this.#stopWarmUp?.();
    this.main.dataset.state = "loading";
    this.#loading = new Load(this.#progress);
    return this.#loading;
  }

  /**
   * @param {Session} session
   * @param {Baseline | undefined} baseline
   */
  #setBaseline(session, baseline) {
    session.baseline = baseline;
    if (baseline)
      baseline.engine.onCrash = (error) => Promise.resolve(this.compareWith()).then(() => this.alert(error));
  }

  /**
   * Puts a session on screen, in place of any other.
   * @param {Session} session
   * @param {Entry} entry
   */
  #showRun(session, entry) {
    if (this.session === session) {
      // The page would shrink while the sections are empty, and lose its place.
      this.#content.style.minHeight = `${this.#content.offsetHeight}px`;
    } else {
      this.#close(session.baseline);
      [this.session, this.#loading] = [session, undefined];
      session.on("state", (how) => writeAddress(session.state, how), { lasting: true });
      writeAddress(session.state, entry);
      scrollTo(0, 0);
    }
    session.on("settled", () => this.#content.style.removeProperty("min-height"));
    if (!this.#loading) this.#progress.stop();
    showBar(this, session);
    showSections(session, this.#content);
  }

  /** @param {Session} session */
  #adopt(session) {
    session.engine.onCrash = (error) => this.#restart(session, error);
    this.#settle();
    if (session.view.section) scrollToSection(session.view.section);
    Engine.spare();
    session.feed?.run(session);
  }

  /**
   * The selection may be what crashed it, and is given up.
   * @param {Session} session
   * @param {Error} error
   */
  async #restart(session, error) {
    const { run, title, notes = [] } = session.view;
    await this.#open(session.source, session.state, () => ({ run, title, notes }), "replace");
    this.alert(`${error.message}\nThe engine was restarted and the trace read again.`);
  }

  #cancel() {
    this.#loading?.stop();
    this.#loading = undefined;
    this.#settle();
  }

  #settle() {
    this.#alerts.replaceChildren();
    if (this.#loading) return;
    this.#progress.stop();
    this.main.dataset.state = this.session ? "ready" : "empty";
  }

  /** @param {Baseline} [stillNeeded] */
  #close(stillNeeded) {
    this.session?.feed?.stop();
    this.session?.engine.stop();
    if (this.session?.baseline !== stillNeeded) this.session?.baseline?.engine.stop();
    this.session = undefined;
  }

  #showWelcome() {
    this.#close();
    showBar(this, undefined);
    this.#content.replaceChildren(this.#welcome);
    this.#settle();
  }
}

/**
 * @param {string | undefined} parameters without any, a link or a saved report brings its own view
 * @returns {ViewOf}
 */
function viewIn(parameters) {
  return ({ overview }) => (parameters === undefined ? overview.view : askNow("parse_view", parameters));
}

/** @param {Input[]} inputs */
function namesOf(inputs) {
  return inputs.map(({ name }) => name).join("\n");
}
