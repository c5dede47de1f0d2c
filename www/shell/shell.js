// The page around a report: which of its four states it is in, the URL, and what went wrong.

/** @import { Input } from "../engine/calls.js" */
/** @import { Source } from "../app/sources.js" */

import { createProgress } from "../app/progress.js";
import { Session, scrollToSection } from "../app/session.js";
import { localSource, namedSource } from "../app/sources.js";
import { formatFragment, splitFragment } from "../app/view.js";
import { askNow } from "../engine/assets.js";
import { Engine, Stopped } from "../engine/engine.js";
import { prepareComparison } from "../sections/compare/baseline.js";
import { showSections } from "../sections/index.js";
import { button, el } from "../ui/dom.js";
import { showBar } from "./bar.js";
import { warmUp } from "./warm-up.js";
import { createWelcome } from "./welcome.js";

const RETRY_MS = 1000;
/** Of a change to the URL that the browser refused. @type {number | undefined} */
let retry;

export class Shell {
  /** @type {Session | undefined} */
  session;
  /** @type {Engine | undefined} */
  #loading;
  #alerts = el("div", { class: "alerts" });
  #content = el("div", { class: "content" });
  #progress = createProgress(() => this.#cancel());
  #welcome;
  /** @type {(() => void) | undefined} */
  #stopWarmUp;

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
    main.append(this.#alerts, this.#progress.element, this.#content);
    this.#showWelcome();
  }

  /** Shows what the URL names. */
  async followUrl() {
    clearTimeout(retry);
    const { source: key, view } = splitFragment(location.hash);
    if (this.session?.source.key === key) {
      this.#cancel();
      return this.session.restore(askNow("parse_view", view));
    }
    try {
      const source = await namedSource(key);
      if (source) return await this.#open(source, view, "replace");
      this.#cancel();
      this.#showWelcome();
      this.#stopWarmUp ??= warmUp();
    } catch (error) {
      this.fail(error);
    }
  }

  /** @param {Input[]} inputs */
  openInputs(inputs) {
    if (inputs.length > 0) return this.#open(localSource(inputs), "", "push");
  }

  /** Reads more files beside the open ones, and keeps the view and the baseline. @param {Input[]} added */
  addInputs(added) {
    if (!this.session) return this.openInputs(added);
    const { source, view, runIndex } = this.session;
    const kept = formatFragment("", { ...view, run: runIndex }).replace(/^&/, "");
    return this.#open(localSource([...source.inputs, ...added], source.baseline), kept, "push");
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
   * @param {Source} source
   * @param {string} view its parameters
   * @param {"push" | "replace"} entry
   */
  async #open(source, view, entry) {
    this.#cancel();
    this.#stopWarmUp?.();
    const engine = Engine.take();
    this.#loading = engine;
    this.main.dataset.state = "loading";
    this.#progress.start(source.inputs[0].name);
    engine.onProgress = this.#progress.show;
    try {
      const overview = await engine.call("load", source.inputs);
      // A pasted link or a saved report brings its own view.
      const opening = view ? askNow("parse_view", view) : overview.view;
      const session = new Session(engine, source, overview, opening);
      session.on("run", () => this.#showRun(session), { lasting: true });
      await prepareComparison(session);
      await session.restore(opening);
      this.#adopt(session, entry);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Puts a session on screen, in place of any other. @param {Session} session */
  #showRun(session) {
    if (this.session !== session) {
      this.session?.engine.stop();
      this.session = session;
      this.#loading = undefined;
      scrollTo(0, 0);
    }
    this.#progress.stop();
    showBar(this, session);
    showSections(session, this.#content);
  }

  /**
   * @param {Session} session
   * @param {"push" | "replace"} entry
   */
  #adopt(session, entry) {
    session.on("view", (how) => remember(session, how), { lasting: true });
    session.engine.onCrash = (error) => this.#restart(session, error);
    remember(session, entry);
    this.#settle();
    if (session.view.section) scrollToSection(session.view.section);
    Engine.spare();
  }

  /**
   * @param {Session} session
   * @param {Error} error
   */
  async #restart(session, error) {
    await this.#open(session.source, formatFragment("", { run: session.view.run }), "replace");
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

  #showWelcome() {
    this.session?.engine.stop();
    this.session = undefined;
    showBar(this, undefined);
    this.#content.replaceChildren(this.#welcome);
    this.#settle();
  }
}

/**
 * Writes the view to the URL. The history entry also refers to chosen files, so that Back and
 * reload can read them again.
 * @param {Session} session
 * @param {"push" | "replace"} how
 */
function remember(session, how) {
  const { source, view } = session;
  clearTimeout(retry);
  const url = `#${formatFragment(source.key, view)}`;
  const write = how === "push" && url !== location.hash ? history.pushState : history.replaceState;
  const { inputs, baseline } = source;
  const canKeep = source.key.startsWith("local=") && inputs.every(({ bytes }) => !bytes);
  for (const state of [canKeep ? { inputs, baseline } : null, null]) {
    try {
      return write.call(history, state, "", url);
    } catch {
      // The browser will not keep these files, or WebKit allows no more changes for now.
    }
  }
  retry = setTimeout(() => remember(session, how), RETRY_MS);
}
