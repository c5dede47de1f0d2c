// Large inputs are written once and kept in target/bench/.

import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

export const MEGABYTE = 1e6;
const FOLDER = fileURLToPath(new URL("../target/bench/", import.meta.url));

/** @typedef {{ write: (text: string) => void, bytes: number }} Output */

/**
 * The file of this name, made by `fill` unless it is there, with the facts that `fill` returned.
 * @template {object} Facts
 * @param {string} name
 * @param {(output: Output) => Facts} fill
 * @returns {Facts & { path: string, bytes: number }}
 */
export function cachedFile(name, fill) {
  const path = FOLDER + name;
  const factsPath = `${path}.facts.json`;
  if (!existsSync(path) || !existsSync(factsPath)) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(factsPath, JSON.stringify(writeInBlocks(`${path}.part`, fill)));
    renameSync(`${path}.part`, path);
  }
  return { ...JSON.parse(readFileSync(factsPath, "utf8")), path };
}

/**
 * @param {string} path
 * @param {(output: Output) => object} fill
 */
function writeInBlocks(path, fill) {
  const file = openSync(path, "w");
  let block = "";
  const output = {
    bytes: 0,
    /** @param {string} text */
    write(text) {
      output.bytes += text.length;
      block += text;
      if (block.length < 1 << 16) return;
      writeFileSync(file, block, "latin1");
      block = "";
    },
  };
  const facts = fill(output);
  writeFileSync(file, block, "latin1");
  closeSync(file);
  return { ...facts, bytes: output.bytes };
}

/**
 * A file of the project, unpacked, with one character for each byte.
 * @param {string} path From the project's root.
 */
export function readSeed(path) {
  const bytes = readFileSync(new URL(`../${path}`, import.meta.url));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString("latin1");
}
