// Runs the recipes of docs/fleet.md on GNU parallel and on Spark, and compares them with one command.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beginTable, printFact } from "./results.js";
import { GCLENS, run } from "./timing.js";
import { tool } from "./tools.js";

const path = (/** @type {string} */ name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const PODS = path("tests/fixtures/fleet");

export default async function measure() {
  const expected = run([GCLENS, "fleet", PODS]).stdout;
  const scratch = mkdtempSync(join(tmpdir(), "gclens-bench-"));
  beginTable("A fleet through other engines");
  try {
    for (const [name, engine] of Object.entries({ "GNU parallel": parallel, Spark: spark })) {
      const isMet = expected.startsWith("shop-07") && engine(scratch) === expected;
      printFact(`${name}, local mode`, "12 pods", { target: "the same", isMet });
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** @param {string[]} programs */
function pathWith(...programs) {
  return { PATH: [...[GCLENS, ...programs].map((it) => dirname(it)), process.env.PATH].join(delimiter) };
}

function parallel() {
  const installed = spawnSync("parallel", ["--version"]).status === 0 ? [] : [tool("parallel", "parallel")];
  return run([path("examples/fleet/hosts.sh"), PODS, ":"], pathWith(...installed)).stdout;
}

/** @param {string} scratch */
function spark(scratch) {
  const [python, java] = [tool("python=3.12", "python"), tool("openjdk=17", "java")];
  const submit = join(dirname(python), "spark-submit");
  if (!existsSync(submit)) run([python, "-m", "pip", "install", "--quiet", "pyspark==4.0.*"]);
  const [folders, out] = [join(scratch, "folders.txt"), join(scratch, "out")];
  const pods = readdirSync(PODS).reverse();
  writeFileSync(folders, pods.map((pod) => `${join(PODS, pod)}\n`).join(""));
  const options = ["--master", "local[2]", "--conf", "spark.ui.enabled=false"];
  const environment = { ...pathWith(python, java), JAVA_HOME: "", SPARK_LOCAL_IP: "127.0.0.1" };
  run([submit, ...options, path("examples/fleet/spark.py"), folders, out], environment);
  const parts = readdirSync(out).filter((name) => name.startsWith("part-"));
  return run([GCLENS, "fleet", "--merge", ...parts.map((name) => join(out, name))]).stdout;
}
