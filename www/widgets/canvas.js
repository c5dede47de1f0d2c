// A picture that the engine draws: kept at the size of its box, with a tooltip under the pointer.

/** @import { Chart, ChartRequest, Drawn, Rect, TimeScale, Tip } from "../engine/types.js" */
/** @import { Picked } from "../engine/calls.js" */
/** @import { Session } from "../app/session.js" */

import { el } from "../ui/dom.js";
import { latest } from "../ui/latest.js";
import { darkMode, theme } from "../ui/theme.js";
import { hideTooltip, showTooltip } from "../ui/tooltip.js";

/** A narrower box is hidden, or in the middle of a layout that will not last. */
const LEAST_WIDTH = 200;

/** @type {Set<ChartCanvas>} */
const canvases = new Set();
const resizes = new ResizeObserver(redrawOutdated);
darkMode.addEventListener("change", redrawOutdated);
// A change of zoom or screen changes the pixel ratio, and comes as a resize.
addEventListener("resize", redrawOutdated);

function redrawOutdated() {
  for (const canvas of canvases) {
    if (!canvas.element.isConnected) canvas.release();
    else if (canvas.isOutdated()) canvas.redraw();
  }
}

export class ChartCanvas {
  /** @type {Drawn | undefined} */
  drawn;
  /** Settles when the picture is current. One draw is in flight at a time. */
  redraw = latest(() => this.#draw());

  #canvas = el("canvas", { role: "img" });
  #mark = el("div", { class: "mark", hidden: true });
  #crosshair = el("div", { class: "crosshair", hidden: true });
  /** @type {MouseEvent | undefined} */
  #pointer;
  #drawnFor = "";
  #probe = latest(() => this.#showTip());

  /**
   * @param {Session} session
   * @param {object} options
   * @param {string} options.label for screen readers
   * @param {() => Chart} options.spec
   * @param {() => string[]} [options.toggled] legend entries that were switched from their default
   * @param {(drawn: Drawn) => unknown} [options.onDrawn]
   * @param {(target: Picked) => unknown} [options.onSelect] a mark was clicked
   */
  constructor(session, options) {
    this.session = session;
    this.options = options;
    this.#canvas.setAttribute("aria-label", options.label);
    this.element = el("div", { class: "plot" }, this.#canvas, this.#mark, this.#crosshair);
    this.element.addEventListener("pointermove", (event) =>
      this.#point(event.buttons === 0 ? event : undefined),
    );
    this.element.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.#point(undefined),
    );
    this.element.addEventListener("click", (event) => this.#select(event));
    session.on("crosshair", (ms) => this.#showCrosshair(ms));
    canvases.add(this);
    resizes.observe(this.element);
  }

  release() {
    canvases.delete(this);
    resizes.unobserve(this.element);
  }

  /** @returns {ChartRequest} */
  request() {
    const width = Math.max(this.element.clientWidth, LEAST_WIDTH);
    const style = { width, theme: theme(), toggled: this.options.toggled?.() ?? [] };
    return { chart: this.options.spec(), style };
  }

  isOutdated() {
    return (
      this.#drawnFor !== "" &&
      this.element.clientWidth >= LEAST_WIDTH &&
      this.#drawnFor !== this.#conditions()
    );
  }

  #conditions() {
    return `${this.element.clientWidth} ${devicePixelRatio} ${darkMode.matches}`;
  }

  async #draw() {
    this.#drawnFor = this.#conditions();
    const isDark = darkMode.matches;
    const request = { ...this.request(), pixelRatio: devicePixelRatio };
    const { bitmap, ...drawn } = await this.session.engine.call("draw", request);
    if (this.#canvas.width !== bitmap.width) this.#canvas.width = bitmap.width;
    if (this.#canvas.height !== bitmap.height) this.#canvas.height = bitmap.height;
    this.#canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
    this.#canvas.classList.toggle("is-dark", isDark);
    this.drawn = drawn;
    this.#mark.hidden = true;
    if (this.#pointer) this.#probe();
    await this.options.onDrawn?.(drawn);
  }

  /** @param {MouseEvent | undefined} pointer */
  #point(pointer) {
    if (!pointer && !this.#pointer) return;
    this.#pointer = pointer;
    if (pointer) this.#probe();
    else this.#show(null);
  }

  /** @param {MouseEvent} event */
  #tipAt({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    /** @type {[number, number]} */
    const pointer = [Math.floor(clientX - left), Math.floor(clientY - top)];
    return this.session.engine.call("tip", [this.request(), pointer]);
  }

  async #showTip() {
    const tip = this.#pointer && this.drawn ? await this.#tipAt(this.#pointer) : null;
    if (this.#pointer) this.#show(tip);
  }

  /** @param {Tip | null} tip */
  #show(tip) {
    if (tip && this.#pointer) showTooltip(tip, this.#pointer);
    else hideTooltip();
    this.#mark.hidden = !tip?.mark;
    if (tip?.mark) place(this.#mark, tip.mark);
    this.element.classList.toggle("is-clickable", Boolean(tip?.target && this.options.onSelect));
    this.session.emit("crosshair", tip?.moment_ms ?? undefined);
  }

  /** Charts over the run's clock all mark the moment that the pointer is on. @param {number | undefined} ms */
  #showCrosshair(ms) {
    const scale = this.drawn?.time_scale;
    this.#crosshair.hidden = ms === undefined || !scale || ms < scale.from || ms > scale.to;
    if (scale && ms !== undefined) this.#crosshair.style.translate = `${Math.round(pixelOf(scale, ms))}px`;
  }

  /** @param {MouseEvent} event */
  async #select(event) {
    if (event.defaultPrevented || !this.drawn) return;
    const tip = await this.#tipAt(event);
    if (tip?.target && this.options.onSelect) return this.options.onSelect(tip.target);
    // A tap is the only way to a tooltip on a touch screen.
    if (tip) showTooltip(tip, event);
  }
}

/**
 * @param {HTMLElement} element
 * @param {Rect} rect
 */
function place({ style }, { left, top, right, bottom }) {
  Object.assign(style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${right - left}px`,
    height: `${bottom - top}px`,
  });
}

/**
 * @param {TimeScale} scale
 * @param {number} ms
 */
export function pixelOf({ left, right, from, to }, ms) {
  return left + ((ms - from) / (to - from)) * (right - left);
}
