// Where the engine and its worker come from.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Compiled once and shared by every worker. */
export function engineModule() {
  // Not compileStreaming, which fails on hosts that serve WebAssembly under another media type.
  compiled ??= fetch("engine_bg.wasm").then(async (response) => {
    if (!response.ok) throw new Error(`The engine could not be fetched (HTTP ${response.status}).`);
    return WebAssembly.compile(await response.arrayBuffer());
  });
  return compiled;
}

export function newWorker() {
  return new Worker("worker.js");
}
