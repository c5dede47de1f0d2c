// The engine comes in parts. See build/parts.rs.

/** Each with those that it needs, in the order of the numbers that their stubs give. */
export const PARTS = {
  link: [],
  analysis: [],
  log: ["analysis"],
  memory: [],
  formats: ["analysis", "log", "memory"],
  binary: ["analysis", "log", "memory", "formats"],
  files: ["analysis", "log"],
  package: ["link", "analysis", "log", "memory", "formats", "binary"],
};

/** @typedef {keyof typeof PARTS} Part */

export const PART_NAMES = /** @type {Part[]} */ (Object.keys(PARTS));

const HEADER_BYTES = 15;
const CODE_SECTION = 10;

/**
 * The files that make an engine with these parts.
 * @param {Part[]} parts
 */
export function filesOf(parts) {
  return ["engine.wasm", ...parts.map((name) => `engine.${name}.wasm`)];
}

/**
 * @param {ArrayBuffer[]} files as `filesOf` lists them
 * @returns {Uint8Array<ArrayBuffer>} a whole module
 */
export function joinParts(files) {
  /** @type {Uint8Array[]} */
  const pieces = [];
  for (const file of files) placePieces(new Uint8Array(file), pieces);
  const [head, tail, ...bodies] = pieces;
  const code = [leb128(bodies.length), ...bodies.flatMap((body) => [leb128(body.length), body])];
  const all = [head, [CODE_SECTION], leb128(lengthOf(code)), ...code, tail];
  const module = new Uint8Array(lengthOf(all));
  let written = 0;
  for (const bytes of all) {
    module.set(bytes, written);
    written += bytes.length;
  }
  return module;
}

/**
 * @param {Uint8Array} file
 * @param {Uint8Array[]} pieces by place
 */
function placePieces(file, pieces) {
  let at = HEADER_BYTES;
  /** @type {() => number} */
  const number = () => (file[at] < 0x80 ? file[at++] : file[at++] - 0x80 + 0x80 * number());
  while (at < file.length) {
    const [place, length] = [number(), number()];
    pieces[place] = file.subarray(at, at + length);
    at += length;
  }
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
