// The HotSpot logs that the targets are set on.

import { cachedFile, MEGABYTE, readSeed } from "./files.js";
import { linesBetween, stretch } from "./stretch.js";

/** Enough of a terse or an even log for five million pauses. */
export const FIVE_MILLION_PAUSES_MB = 500;

const UPTIME = /(?<=^\[)\d+(?=\.\d{3}s\])/;
const GC_ID = /(?<= GC\()\d+(?=\))/;
const PAUSE = / GC\(\d+\) Pause .*\dms$/gm;

/**
 * A G1 log of at least this size: `detailed` is `-Xlog:gc*`, `terse` is `-Xlog:gc`, and `even` is a terse
 * one with the same pause every 7 ms, which divides few round windows.
 * @param {"detailed" | "terse" | "even"} shape
 * @param {number} megabytes
 * @returns {{ path: string, bytes: number, pauses: number }}
 */
export function hotspotLog(shape, megabytes) {
  return cachedFile(`g1-${shape}-${megabytes}.log`, (output) => {
    if (shape === "even") return { pauses: writeEvenPauses(megabytes, output) };
    const seed = linesBetween(readSeed(`bench/seeds/g1-${shape}.log.gz`), GC_ID);
    const repeats = stretch({ ...seed, counters: [UPTIME, GC_ID] }, megabytes, output);
    return { pauses: repeats * [...seed.body.matchAll(PAUSE)].length };
  });
}

/**
 * @param {number} megabytes
 * @param {import("./files.js").Output} output
 */
function writeEvenPauses(megabytes, output) {
  output.write("[0.005s][info][gc] Using G1\n");
  let id = 0;
  for (; output.bytes < megabytes * MEGABYTE; id++) {
    const pause = "Pause Young (Normal) (G1 Evacuation Pause) 18M->13M(32M) 1.250ms";
    output.write(`[${((7 * id + 50) / 1000).toFixed(3)}s][info][gc] GC(${id}) ${pause}\n`);
  }
  return id;
}
