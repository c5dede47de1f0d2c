// The package's functions, for any way of getting the engine's bytes.

/** @import { Job } from "./engine.js" */
/** @import { Input } from "./index.js" */

import { FLAGS } from "./flags.js";
import { load, setFlag, withJob } from "./job.js";

/** @typedef {{ requests?: readonly Input[], baselineRequests?: readonly Input[] }} Options */

/**
 * @param {() => Promise<BufferSource>} engineBytes
 * @returns {typeof import("./index.js")}
 */
export function library(engineBytes) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;

  /**
   * @template T
   * @param {keyof FLAGS} command
   * @param {readonly Input[]} files
   * @param {Options} options
   * @param {(job: Job) => T} ask
   * @param {readonly Input[]} [baseline]
   */
  async function call(command, files, options, ask, baseline) {
    const requests = options.requests ?? [];
    const baselineRequests = options.baselineRequests ?? requests;
    const lists = [files, requests, baselineRequests, ...(command === "compare" ? [baseline] : [])];
    const streams = lists.flatMap(checked).map((file) => Object(file.data));
    // A Node stream that fails before its turn would end the process. Reading it finds the error.
    for (const stream of streams) stream.on?.("error", () => {});
    compiled ??= engineBytes().then(WebAssembly.compile);
    try {
      const module = await compiled.catch((error) => {
        compiled = undefined;
        throw error;
      });
      return await withJob(module, async (job) => {
        setOptions(job, command, options);
        if (baseline) {
          await load(job, baseline, baselineRequests, reject);
          job.end_baseline();
        }
        await load(job, files, requests, reject);
        return ask(job);
      });
    } finally {
      for (const stream of streams) stream.destroy?.();
    }
  }

  const parsed = (/** @type {Job} */ job) => {
    job.set("json", "");
    return JSON.parse(job.report());
  };
  return {
    analyze: (files, options = {}) => call("report", files, options, parsed),
    compare: (baseline, files, options = {}) => call("compare", files, options, parsed, baseline),
    link: (files, options = {}) => call("link", files, options, (job) => job.link()),
    chart: (files, name, options = {}) =>
      call("report", files, options, (job) => {
        if (typeof name !== "string") throw new TypeError('name the chart, as in chart(files, "timeline")');
        return new TextDecoder().decode(job.svg(name));
      }),
  };
}

/** @param {readonly Input[] | undefined} files */
function checked(files) {
  const isInput = (/** @type {Input} */ file) => typeof file?.name === "string" && file.data != null;
  if (Array.isArray(files) && files.every(isInput)) return /** @type {Input[]} */ (files);
  throw new TypeError('files are a list such as [{ name: "gc.log", data: bytes }]');
}

/**
 * @param {Job} job
 * @param {keyof FLAGS} command
 * @param {Options} options
 */
function setOptions(job, command, options) {
  const flags = FLAGS[command].filter((flag) => !["all", "json"].includes(flag.name));
  const keys = flags.map((flag) => flag.name.replace(/-./g, (start) => start[1].toUpperCase()));
  for (const [key, value] of Object.entries(options)) {
    const flag = flags[keys.indexOf(key)];
    if (!flag) throw new TypeError(`there is no option "${key}"; there are: ${keys.join(", ")}`);
    if (value == null || flag.value === "FILE") continue;
    if (!flag.value && typeof value !== "boolean") throw new TypeError(`${key}: give true or false`);
    if (flag.value || value) setFlag(job, flag.name, value, key);
  }
}

/**
 * A report of the part that arrived would pass for one of the whole.
 * @param {unknown} cause
 * @param {string} file
 */
function reject(cause, file) {
  throw Object.assign(new Error(`${file}: ${Object(cause).message ?? cause}`, { cause }), { file });
}
