// The built engine, without a browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { filesOf, joinParts } from "../../www/engine/parts.js";
import { ROOT } from "./support.js";

const DIST = process.env.GCLENS_SITE ?? join(ROOT, "dist");

/** @param {string} name of a file of the site, in whichever folder */
export function siteFile(name) {
  const paths = readdirSync(DIST, { recursive: true, encoding: "utf8" });
  return readFileSync(join(DIST, paths.find((path) => basename(path) === name) ?? name));
}

/**
 * @param {import("../../www/engine/parts.js").Part[]} parts beside the first
 * @returns {Promise<typeof wasm_bindgen>}
 */
export async function engineInNode(parts) {
  const glue = new Function("reportPanic", `${siteFile("engine.js")}; return wasm_bindgen;`)(assert.fail);
  const files = filesOf(parts).map((name) => new Uint8Array(siteFile(name)).buffer);
  await glue({ module_or_path: await WebAssembly.compile(joinParts(files)) });
  return glue;
}
