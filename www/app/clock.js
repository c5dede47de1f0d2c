// Moments as the user chose to see them: uptime, or the wall clock in some zone. The engine words them.

/** @import { ClockFace } from "../engine/types.js" */
import { askNow } from "../engine/assets.js";

export class Clock {
  /** @param {ClockFace} face */
  constructor(face) {
    this.face = face;
    this.isUptime = face.stretches.length === 0;
  }

  /**
   * `14:03:07.250` or `12.500 s`. Either can be typed back.
   * @param {number} ms
   */
  moment(ms) {
    return askNow("format_moment", [this.#around(ms), ms]);
  }

  /**
   * `2026-03-04 14:03:07 to 14:09:00 UTC+01:00 · 5 min 53 s`.
   * @param {number} from
   * @param {number} to
   */
  describe(from, to) {
    return askNow("describe_span", [this.#around(from, to), [from, to]]);
  }

  /** A clock that drifts has thousands of stretches, of which these moments need few. @param {number[]} moments */
  #around(...moments) {
    const { stretches } = this.face;
    const inForce = (/** @type {number} */ ms) =>
      stretches.findLast(({ from_ms }) => from_ms <= ms) ?? stretches[0];
    return { ...this.face, stretches: this.isUptime ? [] : moments.map(inForce) };
  }
}

/** @param {number} minutes east of UTC */
export function zoneName(minutes) {
  if (minutes === 0) return "UTC";
  const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return `UTC${minutes < 0 ? "-" : "+"}${String(hours).padStart(2, "0")}:${String(rest).padStart(2, "0")}`;
}
