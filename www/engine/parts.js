// The engine comes in parts, each of which needs those before it. See build/parts.rs.

/** What shows a shortened report, then what any link needs, then the readers of text, then those of binary files. */
export const PARTS = ["engine.wasm", "engine.analysis.bin", "engine.text.bin", "engine.binary.bin"];

/**
 * @param {ArrayBuffer[]} parts from the first on
 * @returns {Uint8Array<ArrayBuffer>} a whole module
 */
export function joinParts([first, ...later]) {
  return later.reduce(spliced, new Uint8Array(first));
}

/**
 * @param {Uint8Array} module
 * @param {ArrayBuffer} splices
 */
function spliced(module, splices) {
  const [view, joined] = [new DataView(splices), new Uint8Array(module.length + splices.byteLength)];
  let [read, written] = [0, 0];
  const write = (/** @type {Uint8Array} */ bytes) => {
    joined.set(bytes, written);
    written += bytes.length;
  };
  for (let at = 0; at < splices.byteLength; ) {
    const [kept, dropped, added] = [0, 4, 8].map((offset) => view.getUint32(at + offset, true));
    write(module.subarray(read, read + kept));
    write(new Uint8Array(splices, at + 12, added));
    [read, at] = [read + kept + dropped, at + 12 + added];
  }
  write(module.subarray(read));
  return joined.subarray(0, written);
}
