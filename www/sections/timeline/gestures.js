// Mouse, wheel and touch on the timeline and its overview.

/** @import { Span } from "../../engine/calls.js" */
/** @import { ChartCanvas } from "../../widgets/canvas.js" */
/** @import { Viewport } from "./viewport.js" */

import { el } from "../../ui/dom.js";
import { duration } from "../../ui/format.js";

/** A press that moves less is a click. */
const DRAG_PIXELS = 4;

/**
 * @typedef {object} Drag
 * @property {(shares: number[]) => void} move where each pointer is now
 * @property {(shares: number[]) => void} end
 */

/**
 * How far across the plot a pointer is, from 0 to 1.
 * @param {ChartCanvas} canvas
 * @param {MouseEvent} event
 */
function shareAt(canvas, { clientX }) {
  const { left = 0, right = 1 } = canvas.drawn?.time_scale ?? {};
  return (clientX - canvas.element.getBoundingClientRect().left - left) / (right - left);
}

/**
 * Follows the pointers that are down. A second finger, or the lifting of one, starts a new drag.
 * @param {ChartCanvas} canvas
 * @param {(shares: number[], event: PointerEvent) => Drag} begin
 */
function trackDrags(canvas, begin) {
  const { element } = canvas;
  /** @type {Map<number, number>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  let [pressedX, hasMoved] = [0, false];
  const shares = () => [...pointers.values()];

  element.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    if (event.button === 1) event.preventDefault();
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, shareAt(canvas, event));
    [pressedX, hasMoved, drag] = [event.clientX, pointers.size > 1, begin(shares(), event)];
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, shareAt(canvas, event));
    hasMoved ||= Math.abs(event.clientX - pressedX) >= DRAG_PIXELS;
    if (hasMoved) drag?.move(shares());
  });
  /** @param {PointerEvent} event */
  function release(event) {
    const last = shares();
    if (!pointers.delete(event.pointerId)) return;
    if (pointers.size === 0 && hasMoved) drag?.end(last);
    drag = pointers.size > 0 ? begin(shares(), event) : undefined;
  }
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);
  // The click that ends a drag selects nothing.
  element.addEventListener("click", (event) => hasMoved && event.preventDefault(), { capture: true });
}

/**
 * @param {Span} range
 * @param {number} share
 */
const valueAt = ([from, to], share) => from + (to - from) * share;

/**
 * The part of `range` between two shares, in either order.
 * @param {Span} range
 * @param {number[]} shares
 * @returns {Span}
 */
function between(range, ...shares) {
  const [first, second] = shares.map((share) => valueAt(range, Math.max(0, Math.min(1, share))));
  return first < second ? [first, second] : [second, first];
}

/**
 * @param {ChartCanvas} canvas
 * @param {Viewport} viewport
 */
export function attachGestures(canvas, viewport) {
  const band = el("div", { class: "band", hidden: true });
  canvas.element.append(band);
  if (!canvas.element.hasAttribute("tabindex")) canvas.element.tabIndex = -1;
  trackDrags(canvas, (pressed, event) => {
    const isSelecting = event.pointerType !== "touch" && event.button === 0 && !event.shiftKey;
    return isSelecting ? selecting(canvas, viewport, band, pressed[0]) : grabbing(viewport, pressed);
  });
  canvas.element.addEventListener("dblclick", () => viewport.reset());
  canvas.element.addEventListener(
    "wheel",
    (event) => {
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
      const isPanning = event.shiftKey || Math.abs(across) > Math.abs(down);
      // The wheel scrolls the page until the chart is chosen, and with nothing left to zoom out of.
      const isChosen = canvas.element === document.activeElement;
      if (!event.ctrlKey && (!isChosen || (viewport.isWhole && (isPanning || down > 0)))) return;
      event.preventDefault();
      if (isPanning) return viewport.pan((across || down) / canvas.element.clientWidth);
      // A pinch on a touchpad arrives as small steps with Ctrl.
      const step = Math.max(-1, Math.min(1, down * (event.ctrlKey ? 0.01 : 0.0025)));
      viewport.zoom(Math.exp(step), Math.max(0, Math.min(1, shareAt(canvas, event))));
    },
    { passive: false },
  );
}

/**
 * @param {ChartCanvas} canvas
 * @param {Viewport} viewport
 * @param {HTMLElement} band
 * @param {number} pressed
 * @returns {Drag}
 */
function selecting(canvas, viewport, band, pressed) {
  const { left = 0, right = 0 } = canvas.drawn?.time_scale ?? {};
  const { range } = viewport;
  return {
    move([share]) {
      const [[first, last], [from, to]] = [
        between([left, right], pressed, share),
        between(range, pressed, share),
      ];
      Object.assign(band.style, { left: `${first}px`, width: `${last - first}px` });
      band.dataset.length = viewport.session.whole.report.time ? duration(to - from) : "";
      band.hidden = false;
    },
    end([share]) {
      band.hidden = true;
      const [from, to] = between(range, pressed, share);
      if (from < to) viewport.move([from, to]);
      viewport.settle();
    },
  };
}

/**
 * Keeps the moments that were grabbed under the pointers: one pans, two zoom as well.
 * @param {Viewport} viewport
 * @param {number[]} pressed
 * @returns {Drag}
 */
function grabbing(viewport, pressed) {
  const { range } = viewport;
  const grabbed = pressed.map((share) => valueAt(range, share));
  return {
    move(shares) {
      const spread = shares.length > 1 ? Math.max(Math.abs(shares[1] - shares[0]), 0.02) : 1;
      const length = shares.length > 1 ? Math.abs(grabbed[1] - grabbed[0]) / spread : range[1] - range[0];
      const from = grabbed[0] - shares[0] * length;
      viewport.move([from, from + length], { isHeld: true });
    },
    end: () => viewport.settle(),
  };
}

/**
 * Dragging what is in view moves it, dragging elsewhere selects, and a click goes there.
 * @param {ChartCanvas} canvas
 * @param {Viewport} viewport
 */
export function attachOverviewGestures(canvas, viewport) {
  const { extent } = viewport.session.whole;
  const end = () => viewport.settle();
  trackDrags(canvas, ([pressed]) => {
    const [[from, to], at] = [viewport.range, valueAt(extent, pressed)];
    const reach = (extent[1] - extent[0]) * 0.005;
    if (viewport.isWhole || at < from - reach || at > to + reach) {
      return { move: ([share]) => viewport.move(between(extent, pressed, share), { isHeld: true }), end };
    }
    const shift = (/** @type {number} */ share) => valueAt(extent, share) - at;
    return {
      move: ([share]) => viewport.move([from + shift(share), to + shift(share)], { isHeld: true }),
      end,
    };
  });
  canvas.element.addEventListener("click", (event) => {
    const [[from, to], at] = [viewport.range, valueAt(extent, shareAt(canvas, event))];
    if (!event.defaultPrevented) viewport.move([at - (to - from) / 2, at + (to - from) / 2]);
  });
}
