// What an update of a followed log means for the view and for the sections.

/** @import { Overview } from "../engine/types.js" */
/** @import { Session } from "./session.js" */
/** @import { View } from "./view.js" */

import { beyondRun } from "./view.js";

/** These come and go, and the verdict follows them by itself. */
const PASSING = ["plan", "sizing"];

/**
 * The open run stays, under whatever number it now has. Only a user who watches the newest data goes on to a
 * restart.
 * @param {Session} session
 * @param {Overview} next
 * @returns {View} the session's own, if that still holds
 */
export function viewAfter({ overview, runIndex, view, range }, next) {
  const same = next.runs.findIndex(({ key }) => key === overview.runs[runIndex].key);
  if (same < 0) return beyondRun(view);
  const isWatching = overview.runs[runIndex].latest === runIndex && !range && !view.event && !next.fleet;
  const run = isWatching ? next.runs[same].latest : same;
  return run === (view.run ?? next.default_run) ? view : { ...view, run };
}

/**
 * What the open run has data for. Its sections are built anew only when it gains one of these.
 * @param {Session} session
 */
export function partsOf({ whole: { report, lanes, kinds }, overview: { fleet, runs } }) {
  const others = {
    lanes: lanes.length > 1,
    kinds: kinds.length > 0,
    wall: report.time?.wall_zero_ms,
    runs: runs.length > 1,
    fleet,
    heat: fleet?.has_heat_map,
  };
  return [
    ...Object.keys(report).filter((name) => !PASSING.includes(name)),
    ...(report.notes ?? []).map(({ topic }) => `note ${topic}`),
    ...Object.entries(others).flatMap(([name, has]) => (has ? `has ${name}` : [])),
  ];
}
