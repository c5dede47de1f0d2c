// Runs the parts of the benchmark that are named, or all. See docs/performance.md.

import { cpus, totalmem } from "node:os";

const PARTS = ["report", "importers", "accumulators", "recorder", "page", "stages", "leaks", "incidents"];
/** They need other runtimes and tools, so they run only by name. */
const BY_NAME = ["advice", "engines", "recordings"];

const asked = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = asked.find((part) => ![...PARTS, ...BY_NAME].includes(part));
if (unknown) {
  console.error(`bench: there is no part "${unknown}"; choose from ${[...PARTS, ...BY_NAME].join(", ")}`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const part of asked) {
  const { default: measure } = await import(`./${part}.js`);
  await measure();
}
