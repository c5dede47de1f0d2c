// The engine comes in parts. See build/parts.rs.

/** @import { EngineExports } from "./calls.js" */

/** Each with those that it needs, in the order of the numbers that their stubs give. */
export const PARTS = {
  link: [],
  analysis: [],
  log: ["analysis"],
  share: [],
  memory: [],
  formats: ["analysis", "log", "memory"],
  binary: ["analysis", "log", "memory", "formats"],
  files: ["analysis", "log"],
  package: ["link", "analysis", "log", "share", "memory", "formats", "binary"],
};

/** @typedef {keyof typeof PARTS} Part */

export const PART_NAMES = /** @type {Part[]} */ (Object.keys(PARTS));

const HEADER_BYTES = 15;
const [CODE_SECTION, DATA_SECTION] = [10, 11];
const [CONSTANTS_PLACE, VARIABLES_PLACE] = [1, 2];

/**
 * The files that make an engine with these parts.
 * @param {Part[]} parts
 */
export function filesOf(parts) {
  return ["engine.wasm", ...parts.map((name) => `engine.${name}.wasm`)];
}

/**
 * @param {ArrayBuffer[]} files as `filesOf` lists them
 * @param {boolean} [goesOn] with the memory of a running engine, whose variables it must leave alone
 * @returns {Uint8Array<ArrayBuffer>} a whole module
 */
export function joinParts(files, goesOn) {
  /** @type {Uint8Array[]} */
  const pieces = [];
  /** @type {Uint8Array[]} */
  const segments = [];
  for (const [place, piece] of files.flatMap((file) => piecesOf(new Uint8Array(file)))) {
    if (place === CONSTANTS_PLACE || (place === VARIABLES_PLACE && !goesOn)) segments.push(piece);
    else pieces[place] = piece;
  }
  const [head, , , ...bodies] = pieces;
  const code = [leb128(bodies.length), ...bodies.flatMap((body) => [leb128(body.length), body])];
  const data = [leb128(segments.length), ...segments];
  const all = [head, ...section(CODE_SECTION, code), ...section(DATA_SECTION, data)];
  const module = new Uint8Array(lengthOf(all));
  let written = 0;
  for (const bytes of all) {
    module.set(bytes, written);
    written += bytes.length;
  }
  return module;
}

/** Each with its place. @param {Uint8Array} file */
function piecesOf(file) {
  /** @type {[number, Uint8Array][]} */
  const pieces = [];
  let at = HEADER_BYTES;
  /** @type {() => number} */
  const number = () => (file[at] < 0x80 ? file[at++] : file[at++] - 0x80 + 0x80 * number());
  while (at < file.length) {
    const [place, length] = [number(), number()];
    pieces.push([place, file.subarray(at, at + length)]);
    at += length;
  }
  return pieces;
}

/**
 * @param {number} id
 * @param {ArrayLike<number>[]} content
 */
function section(id, content) {
  return [[id], leb128(lengthOf(content)), ...content];
}

/** @param {ArrayLike<number>[]} pieces */
function lengthOf(pieces) {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

/**
 * @param {number} value
 * @returns {number[]}
 */
function leb128(value) {
  return value < 0x80 ? [value] : [0x80 | (value & 0x7f), ...leb128(value >>> 7)];
}

/**
 * Changes a running engine to a module with more parts. It keeps all that it holds.
 * @param {typeof wasm_bindgen} glue
 * @param {EngineExports} running
 * @param {WebAssembly.Module} module joined to go on
 */
export function goOnWith(glue, { memory, __wbindgen_externrefs: held }, module) {
  const next = glue.initSync({ module, memory });
  // JavaScript's values that the engine holds by their index.
  const table = next.__wbindgen_externrefs;
  table.grow(held.length - table.length);
  for (let index = 0; index < held.length; index++) table.set(index, held.get(index));
  return next;
}
