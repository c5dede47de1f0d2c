// What the user is looking at, and where that stands in the URL's fragment. The engine reads and writes it.

/** @import { Span } from "../engine/calls.js" */

import { askNow } from "../engine/assets.js";

/** @typedef {import("../engine/types.js").PageView} View */

const SOURCE_PARAMETERS = ["r", "sample", "url", "served", "local", "saved"];

/**
 * The parameters that name the trace, and those of the view.
 * @param {string} fragment
 */
export function splitFragment(fragment) {
  const parts = fragment.replace(/^#/, "").split("&");
  const of = (/** @type {boolean} */ isSource) =>
    parts.filter((part) => SOURCE_PARAMETERS.includes(part.split("=")[0]) === isSource).join("&");
  return { source: of(true), view: of(false) };
}

/**
 * @param {string} source
 * @param {View} view
 */
export function formatFragment(source, view) {
  return source + askNow("format_view", view);
}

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
  start,
}) {
  return { from, to, hideKind, hideCause, count, goal, limit, resident, start };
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
