// What the user is looking at, and its form in the URL's fragment. docs/page.md lists the parameters.

/** @import { EventRef, ReportOptions, Span, TrackId } from "../engine/types.js" */

/**
 * @typedef {object} View
 * @property {number} [run] counted from 0; absent for the one that opens by default
 * @property {number} [from] milliseconds on the run's clock
 * @property {number} [to]
 * @property {EventRef} [event] the selected pause, stall or the like
 * @property {string} [section] the one to scroll to
 * @property {"wall" | "uptime"} [clock]
 * @property {number} [zone] minutes east of UTC
 * @property {string} [start] when the run began, as the user typed it
 * @property {number} [goal] the pause goal in milliseconds
 * @property {number} [limit] the container's memory limit in bytes
 * @property {number} [resident] the resident size in bytes
 * @property {number} [window] the MMU window whose worst cases are listed
 * @property {string[]} [hideKind]
 * @property {string[]} [hideCause]
 * @property {string[]} [count] "stalls" and "safepoints", when MMU counts them
 * @property {string[]} [lane] the lanes that are switched from their default
 */

/** @type {TrackId[]} */
const TRACKS = ["pauses", "concurrent", "stalls", "safepoints", "notices"];
const LISTS = /** @type {const} */ ([
  ["hideKind", "hide-kind"],
  ["hideCause", "hide-cause"],
  ["count", "count"],
  ["lane", "lane"],
]);
const SCALARS = /** @type {const} */ ([
  "from",
  "to",
  "section",
  "clock",
  "zone",
  "start",
  "goal",
  "limit",
  "resident",
  "window",
]);
const VIEW_PARAMETERS = ["run", "event", ...SCALARS, ...LISTS.map(([, name]) => name)];

/**
 * Anything may stand in a URL, so what makes no sense is dropped.
 * @param {string} fragment
 * @returns {{ source: string, view: View }} `source` is the parameters that name the trace
 */
export function parseFragment(fragment) {
  const parts = fragment.replace(/^#/, "").split("&");
  const isView = (/** @type {string} */ part) => VIEW_PARAMETERS.includes(part.split("=")[0]);
  const parameters = new URLSearchParams(parts.filter(isView).join("&"));
  const number = (/** @type {string} */ name, least = -1e15, most = 1e15) => {
    const value = Number(parameters.get(name) || Number.NaN);
    return value >= least && value <= most ? value : undefined;
  };
  const [trackName, position] = (parameters.get("event") ?? "").split(".");
  const track = TRACKS.find((known) => known === trackName);
  const [run, zone, clock] = [number("run", 1, 1e6), number("zone", -1440, 1440), parameters.get("clock")];
  /** @type {View} */
  const view = {
    run: run && Math.floor(run) - 1,
    from: number("from"),
    to: number("to", (number("from") ?? -1e15) + 1e-6),
    event: track && /^[1-9]\d{0,8}$/.test(position) ? [track, Number(position) - 1] : undefined,
    section: parameters.get("section") ?? undefined,
    clock: clock === "wall" || clock === "uptime" ? clock : undefined,
    zone: zone && Math.round(zone),
    start: parameters.get("start") ?? undefined,
    goal: number("goal", 1e-3),
    limit: number("limit", 1) && Math.round(number("limit") ?? 0),
    resident: number("resident", 1) && Math.round(number("resident") ?? 0),
    window: number("window", 1e-6),
  };
  for (const [key, name] of LISTS) view[key] = parameters.getAll(name);
  return { source: parts.filter((part) => part && !isView(part)).join("&"), view };
}

/**
 * @param {string} source
 * @param {View} view
 */
export function formatFragment(source, view) {
  const parameters = new URLSearchParams();
  if (view.run !== undefined) parameters.set("run", String(view.run + 1));
  for (const name of SCALARS) {
    if (view[name] !== undefined) parameters.set(name, String(view[name]));
  }
  if (view.event) parameters.set("event", `${view.event[0]}.${view.event[1] + 1}`);
  for (const [key, name] of LISTS) {
    for (const value of view[key] ?? []) parameters.append(name, value);
  }
  return [source, parameters.toString()].filter(Boolean).join("&");
}

/**
 * The part of a view that changes figures.
 * @param {View} view
 * @returns {ReportOptions}
 */
export function reportOptions(view) {
  return {
    selection: {
      from_ms: view.from,
      to_ms: view.to,
      hidden_kinds: view.hideKind ?? [],
      hidden_causes: view.hideCause ?? [],
      count_stalls: view.count?.includes("stalls") ?? false,
      count_safepoints: view.count?.includes("safepoints") ?? false,
    },
    pause_goal_ms: view.goal,
    limit_bytes: view.limit,
    resident_bytes: view.resident,
  };
}

/**
 * A range as a change to the view. One that covers everything is no range.
 * @param {Span | undefined} range
 * @param {Span} extent
 * @returns {View}
 */
export function rangeChange(range, extent) {
  if (!range || (range[0] <= extent[0] && range[1] >= extent[1])) return { from: undefined, to: undefined };
  // To the microsecond, outward, so that the URL stays short and no pause drops out.
  return { from: Math.floor(range[0] * 1e3 + 1e-4) / 1e3, to: Math.ceil(range[1] * 1e3 - 1e-4) / 1e3 };
}

/**
 * The list with `item` added, or removed if it was there.
 * @param {string[] | undefined} list
 * @param {string} item
 */
export function toggled(list, item) {
  return list?.includes(item) ? list.filter((other) => other !== item) : [...(list ?? []), item];
}
