// What the arguments name: files, folders, links and standard input.

/** @import { Input } from "../index.js" */
/** @import { Source } from "../job.js" */

import { createReadStream, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { Folder } from "../job.js";
import { complain } from "./terminal.js";

const PATIENCE_MS = 2000;
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * @param {string} path
 * @returns {Source}
 */
export function sourceOf(path) {
  return isFolder(path) ? new Folder(path, filesBelow(path).map(inputOf)) : inputOf(path);
}

/**
 * It is opened only when it is read, since a folder may hold more files than can be open.
 * @param {string} path
 * @returns {Input & { data: AsyncIterable<Uint8Array> }}
 */
export function inputOf(path) {
  if (path === "-") return { name: "standard input", data: standardInput() };
  const isLink = /[#&]r=/.test(path) && !existsSync(path);
  const open = async function* () {
    yield* isLink ? [Buffer.from(path)] : createReadStream(path, { highWaterMark: 512 << 10 });
  };
  return { name: isLink ? "the argument" : path, data: { [Symbol.asyncIterator]: open } };
}

/**
 * Leaves out pipes and devices in a folder, which might never end.
 * @param {string} path
 * @returns {string[]}
 */
export function filesBelow(path, visited = new Set()) {
  if (!isFolder(path)) return [path];
  // A link may lead back to a folder above.
  if (visited.has(realpathSync(path))) return [];
  visited.add(realpathSync(path));
  const start = path.endsWith(sep) ? path : path + sep;
  const paths = readdirSync(path).map((name) => start + name);
  const kept = paths.filter((entry) => isFile(entry) || isFolder(entry)).sort(inOrder);
  return kept.flatMap((entry) => filesBelow(entry, visited));
}

/** @param {string} path */
export const isFile = (path) => path !== "-" && existsSync(path) && statSync(path).isFile();

/** @param {string} path */
const isFolder = (path) => path !== "-" && existsSync(path) && statSync(path).isDirectory();

async function* standardInput() {
  if (process.stdin.isTTY)
    complain("waiting for a trace on standard input; paste one, and end it with Ctrl+D");
  const isWatched = process.stderr.isTTY && !process.stdin.isTTY;
  const timer = setTimeout(() => isWatched && complain("reading standard input until it ends"), PATIENCE_MS);
  try {
    yield* process.stdin;
  } finally {
    clearTimeout(timer);
  }
}
