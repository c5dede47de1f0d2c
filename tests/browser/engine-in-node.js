// The built engine, without a browser.

/** @import { Part } from "../../www/engine/parts.js" */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { filesOf, joinParts } from "../../www/engine/parts.js";
import { DIST } from "./support.js";

/** @param {string} name of a file of the site, in whichever folder */
export function siteFile(name) {
  const paths = readdirSync(DIST, { recursive: true, encoding: "utf8" });
  return readFileSync(join(DIST, paths.find((path) => basename(path) === name) ?? name));
}

/**
 * @param {Part[]} parts beside the first
 * @param {boolean} [goesOn]
 */
export function moduleOf(parts, goesOn) {
  const files = filesOf(parts).map((name) => new Uint8Array(siteFile(name)).buffer);
  return WebAssembly.compile(joinParts(files, goesOn));
}

/**
 * @param {Part[]} parts
 * @returns {Promise<typeof wasm_bindgen>}
 */
export async function engineInNode(parts) {
  const glue = new Function("reportPanic", `${siteFile("engine.js")}; return wasm_bindgen;`)(assert.fail);
  await glue({ module_or_path: await moduleOf(parts) });
  return glue;
}
