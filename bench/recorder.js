// What one event costs the program that records it, against reading the clock.

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { beginTable, printRow } from "./results.js";
import { run } from "./timing.js";

const path = (/** @type {string} */ relative) => fileURLToPath(new URL(relative, import.meta.url));

/** By the names that recorder.rs prints. */
const ROWS = {
  disabled: { what: "a disabled recorder", atMost: 0.1 },
  "given times": { what: "pauses and phases, with the caller's times" },
  guards: { what: "pauses and phases, by guards" },
  written: { what: "the same, and the stream is written to a sink" },
  threads: { what: "concurrent phases of two threads at once" },
  blocks: { what: "allocations with three frames, and their frees" },
};

export default async function measure(library = path("../target/release/libgclens.rlib"), steps = 100_000) {
  const program = path("../target/bench/recorder");
  mkdirSync(dirname(program), { recursive: true });
  // Cargo would compile the library again, with the features that the tests' dependencies add.
  const linking = ["--extern", `gclens=${library}`, "-L", `${dirname(library)}/deps`, "-Cpanic=abort"];
  run(["rustc", "--edition=2024", "-Copt-level=2", ...linking, "-o", program, path("recorder.rs")]);
  const lines = run([program, String(steps)]).stdout.split("\n");
  const nanos = Object.fromEntries(lines.map((line) => line.split("\t")));

  beginTable("One event of a recorder, against one reading of the clock");
  for (const [name, row] of Object.entries(ROWS)) {
    printRow({ ...row, measured: Number(nanos[name]), floor: Number(nanos.clock), unit: "ns" });
  }
}
