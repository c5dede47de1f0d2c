// A browser optimises WebAssembly only once it has run for a while, and an analysis runs only once.
// So while the user looks for a file, a throwaway engine works through a made-up log. All engines
// share its compiled code.

import { Engine } from "../engine/engine.js";
import { theme } from "../ui/theme.js";

const AFTER_MS = 300;
const PAUSES = 20_000;
/** Every so many pauses have their detail lines too. */
const DETAIL_EVERY = 4;
const ANALYSES = 12;
/** @type {import("../engine/types.js").Chart[]} */
const CHARTS = [{ timeline: {} }, { overview: {} }, { "pause-histogram": {} }, { mmu: {} }, { phases: {} }];

/** @param {number} number */
function pauseLines(number) {
  const line = (/** @type {string} */ tags, /** @type {string} */ text) =>
    `[${(1 + number / 100).toFixed(3)}s][info][${tags}] GC(${number}) ${text}\n`;
  const title = "Pause Young (Normal) (G1 Evacuation Pause)";
  const end = line("gc", `${title} 38M->4M(64M) ${1 + ((number * number) % 7)}.${number % 10}05ms`);
  if (number % DETAIL_EVERY !== 0) return end;
  return (
    line("gc,start", title) +
    line("gc,phases", "  Evacuate Collection Set: 0.8ms") +
    line("gc,heap", "Eden regions: 35->0(34)") +
    line("gc,metaspace", "Metaspace: 78K(320K)->78K(320K)") +
    end +
    line("gc,cpu", "User=0.01s Sys=0.00s Real=0.00s")
  );
}

/** @param {Engine} engine */
async function exercise(engine) {
  const blob = new Blob([Array.from({ length: PAUSES }, (_, number) => pauseLines(number)).join("")]);
  await engine.call("load", [{ name: "warm-up", blob }]);
  for (let round = 0; round < ANALYSES; round++) {
    // Another filter each time, so that nothing is reused.
    await engine.call("select", { run: 0, view: { hideKind: [String(round)] } });
  }
  const style = { width: 1200, theme: theme(), toggled: [] };
  for (const chart of CHARTS) await engine.call("draw", { chart, style, pixelRatio: 1 });
}

/**
 * Fetches the engine too, once the empty page is up.
 * @returns {() => void} ends it early, when real work arrives
 */
export function warmUp() {
  /** @type {Engine | undefined} */
  let engine;
  const stop = () => {
    clearTimeout(timer);
    engine?.stop();
  };
  const timer = setTimeout(() => {
    Engine.spare();
    engine = new Engine();
    exercise(engine).then(stop, stop);
  }, AFTER_MS);
  return stop;
}
