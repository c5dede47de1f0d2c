// What the timeline has in view. It moves with a gesture at once, and becomes the session's range
// when the gesture rests, since figures cost more than a frame.

/** @import { Session } from "../../app/session.js" */
/** @import { Span } from "../../engine/calls.js" */

const REST_MS = 180;
/** Ten microseconds. */
const LEAST_LENGTH = 0.01;

export class Viewport {
  /** Ahead of the session's range. @type {Span | undefined} */
  #moving;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resting;

  /**
   * @param {Session} session
   * @param {() => void} onMove
   */
  constructor(session, onMove) {
    this.session = session;
    this.onMove = onMove;
  }

  /** @returns {Span} */
  get range() {
    return this.#moving ?? this.session.range ?? this.session.whole.extent;
  }

  get isWhole() {
    const [[from, to], [start, end]] = [this.range, this.session.whole.extent];
    return from <= start && to >= end;
  }

  /**
   * Shows a range, moved or shortened so that it lies within the run.
   * @param {Span} range
   * @param {{ isHeld?: boolean }} options a held pointer may rest without ending its gesture
   */
  move([from, to], { isHeld = false } = {}) {
    const [start, end] = this.session.whole.extent;
    const least = this.session.whole.report.time ? Math.max(LEAST_LENGTH, end * 1e-13) : 4;
    const length = Math.min(Math.max(to - from, least), end - start);
    const first = Math.max(start, Math.min((from + to - length) / 2, end - length));
    this.#moving = length >= end - start ? [start, end] : [first, first + length];
    this.onMove();
    clearTimeout(this.#resting);
    if (!isHeld) this.#resting = setTimeout(() => this.settle(), REST_MS);
  }

  /** Makes what is in view the session's range. */
  settle() {
    clearTimeout(this.#resting);
    const range = this.#moving;
    this.#moving = undefined;
    return range && this.session.selectRange(range);
  }

  /**
   * @param {number} factor below 1 zooms in
   * @param {number} share where the fixed point is, from 0 at the left to 1 at the right
   */
  zoom(factor, share = 0.5) {
    const [from, to] = this.range;
    const pivot = from + (to - from) * share;
    this.move([pivot - (pivot - from) * factor, pivot + (to - pivot) * factor]);
  }

  /** @param {number} share of what is in view; positive is later */
  pan(share) {
    const [from, to] = this.range;
    this.move([from + (to - from) * share, to + (to - from) * share]);
  }

  reset() {
    this.move(this.session.whole.extent);
    return this.settle();
  }
}
