// What the user is looking at. The engine reads it from a URL's parameters, and writes them.

/** @import { Span } from "../engine/calls.js" */

/** @typedef {import("../engine/types.js").PageView} View */

/**
 * The part of a view that changes figures.
 * @param {View} view
 * @returns {View}
 */
export function selectionOf({
  from,
  to,
  hideKind = [],
  hideCause = [],
  count = [],
  goal,
  limit,
  resident,
  ...rest
}) {
  return { from, to, hideKind, hideCause, count, goal, limit, resident, ...readingOf(rest) };
}

/**
 * The part of a view that says how to read the input, and so holds for the whole run too.
 * @param {View} view
 * @returns {View}
 */
export function readingOf({ start, slow, requestsStamp, requestsUnit, requestsShift }) {
  return { start, slow, requestsStamp, requestsUnit, requestsShift };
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

/**
 * A range as a choice holds it.
 * @param {string | undefined} text
 * @returns {Span | undefined}
 */
export function parseSpan(text) {
  const [from, to] = text?.split(",").map(Number) ?? [];
  return Number.isFinite(from) && Number.isFinite(to) && from <= to ? [from, to] : undefined;
}

/**
 * What of a view still holds in another run: what was typed, and how things are shown.
 * @param {View} view
 * @returns {View}
 */
export function beyondRun({ clock, zone, goal, limit, resident, title, notes = [], choices = {}, ...rest }) {
  const kept = Object.entries(choices).filter(([name]) =>
    /^(arenas|sort|table)\.|^compare\.(baseline|current)$/.test(name),
  );
  const reading = { ...readingOf(rest), start: undefined };
  return { clock, zone, goal, limit, resident, title, notes, ...reading, choices: Object.fromEntries(kept) };
}
