// Moments as the user chose to see them: uptime, or the wall clock in some zone.

/** @import { TimeReport } from "../engine/types.js" */
/** @import { View } from "./view.js" */

import { askNow } from "../engine/assets.js";
import { duration } from "../ui/format.js";

const MINUTE = 60_000;
const DAY = 86_400_000;

export class Clock {
  /**
   * @param {TimeReport | undefined} time of the whole run
   * @param {View} view
   */
  constructor(time, view) {
    const zero = time?.wall_zero_ms;
    this.hasWall = zero !== undefined && Math.abs(zero) + Math.abs(time?.end_ms ?? 0) < 1e14;
    /** Absent when the trace gives local time without its zone, which then cannot be changed. */
    this.zone = time?.utc_offset_minutes === undefined ? undefined : (view.zone ?? time.utc_offset_minutes);
    /** Moment zero in that zone, counted from 1970 as if it were UTC. Absent for uptime. */
    this.localZero =
      this.hasWall && view.clock !== "uptime" ? (zero ?? 0) + (this.zone ?? 0) * MINUTE : undefined;
    /** A start that was given as a time of day has no date. */
    this.hasDate = (zero ?? 0) > 2 * DAY;
    const spansDays = this.hasDate && time !== undefined && time.end_ms - time.start_ms >= DAY;
    this.format = { local_zero_ms: this.localZero, shows_date: spansDays };
  }

  /**
   * `14:03:07.250` or `12.500 s`. Either can be typed back.
   * @param {number} ms
   */
  moment(ms) {
    return askNow("format_moment", [this.format, ms]);
  }

  /**
   * `2026-03-04 14:03:07 to 14:09:00 UTC+01:00 · 5 min 53 s`.
   * @param {number} from
   * @param {number} to
   */
  describe(from, to) {
    if (this.localZero === undefined) return duration(to - from);
    const [start, end] = [this.#stamp(from), this.#stamp(to)];
    const until = end.slice(!this.hasDate || start.slice(0, 10) === end.slice(0, 10) ? 11 : 0, 19);
    const zone = this.zone === undefined ? "" : ` ${zoneName(this.zone)}`;
    return `${start.slice(this.hasDate ? 0 : 11, 19)} to ${until}${zone} · ${duration(to - from)}`;
  }

  /** @param {number} ms */
  #stamp(ms) {
    const date = new Date(Math.round((this.localZero ?? 0) + ms));
    return date.toJSON()?.replace("T", " ") ?? "";
  }
}

/** @param {number} minutes east of UTC */
export function zoneName(minutes) {
  if (minutes === 0) return "UTC";
  const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return `UTC${minutes < 0 ? "-" : "+"}${String(hours).padStart(2, "0")}:${String(rest).padStart(2, "0")}`;
}
