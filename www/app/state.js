// All that the page remembers, as one value, and its place in the URL and the browser's history.
// Traces are too large for a URL, so the state names them and `kept.js` holds them.

/** @import { View } from "./view.js" */
import { askNow } from "../engine/assets.js";

/**
 * @typedef {object} Traces
 * @property {string} trace the parameters that name it: `sample=go`, `local=KEY`
 * @property {string} [baseline] the key of kept files, or one of those below. By default the trace's own
 * @property {boolean} [apart] no files are joined into one run
 */
/** @typedef {Traces & { view: View }} State */
/** @typedef {"push" | "replace"} Entry how a state enters the history */

export const NO_BASELINE = "none";
/** Another run of the same trace. */
export const OWN_BASELINE = "own";
const TRACE_PARAMETERS = ["r", "sample", "url", "served", "follow", "local", "saved"];
const RETRY_MS = 1000;

/** Of a change to the URL that the browser refused. @type {number | undefined} */
let retry;

/**
 * The view stays text, since reading it takes the engine. It is absent where the trace may bring its own.
 * @returns {Traces & { parameters?: string }}
 */
export function readAddress() {
  clearTimeout(retry);
  const fragment = location.hash.slice(1);
  const all = new URLSearchParams(fragment);
  const parts = fragment.split("&");
  const namesTrace = (/** @type {string} */ part) => TRACE_PARAMETERS.includes(part.split("=")[0]);
  const parameters = parts.filter((part) => !namesTrace(part)).join("&");
  return {
    trace: parts.filter(namesTrace).join("&"),
    baseline: all.get("baseline") ?? undefined,
    apart: all.get("files") === "apart",
    parameters: parameters || history.state?.isWritten ? parameters : undefined,
  };
}

/**
 * @param {State} state
 * @param {Entry} entry
 */
export function writeAddress(state, entry) {
  clearTimeout(retry);
  const traces = [
    state.trace,
    state.baseline && `baseline=${encodeURIComponent(state.baseline)}`,
    state.apart && "files=apart",
  ];
  const url = `#${traces.filter(Boolean).join("&")}${askNow("format_view", state.view)}`;
  const write = entry === "push" && url !== location.hash ? history.pushState : history.replaceState;
  try {
    write.call(history, { isWritten: true }, "", url);
  } catch {
    // WebKit allows 100 changes in 10 seconds.
    retry = setTimeout(() => writeAddress(state, entry), RETRY_MS);
  }
}
