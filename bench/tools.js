// Runtimes that some parts of the benchmark need.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { run } from "./timing.js";

export const TOOLS = fileURLToPath(new URL("../target/runtimes", import.meta.url));

/**
 * A program from conda-forge, installed on first use.
 * @param {string} spec
 * @param {string} name
 */
export function tool(spec, name) {
  return `${installed(spec)}/bin/${name}`;
}

/**
 * The folder of a package from conda-forge.
 * @param {string} spec
 */
export function installed(spec) {
  const home = `${TOOLS}/${spec.replace("=", "")}`;
  if (!existsSync(home)) run(["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", spec]);
  return home;
}
