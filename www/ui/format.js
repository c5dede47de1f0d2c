// Numbers as people read them, by the same rules as src/base/units.rs.

/** Three significant digits, without trailing zeros. @param {number} value */
function significant(value) {
  const size = Math.abs(value);
  const scale = size >= 99.95 ? 1 : size >= 9.995 ? 10 : 100;
  return String((Math.sign(value) * Math.round(size * scale)) / scale);
}

/**
 * @param {number} smalls how many of the small unit
 * @param {number} perLarge
 * @param {string} large
 * @param {string} small
 */
function twoUnits(smalls, perLarge, large, small) {
  const [whole, rest] = [Math.floor(Math.round(smalls) / perLarge), Math.round(smalls) % perLarge];
  return rest === 0 ? `${whole} ${large}` : `${whole} ${large} ${rest} ${small}`;
}

/**
 * @param {number} ms
 * @returns {string}
 */
export function duration(ms) {
  if (ms === 0) return "0 ms";
  if (ms < 0) return `-${duration(-ms)}`;
  if (ms < 0.001) return `${significant(ms * 1e6)} ns`;
  if (ms < 0.9995) return `${significant(ms * 1e3)} µs`;
  if (ms < 999.5) return `${significant(ms)} ms`;
  if (ms < 99_950) return `${significant(ms / 1e3)} s`;
  if (ms < 3_599_500) return twoUnits(ms / 1e3, 60, "min", "s");
  if (ms < 172_800_000) return twoUnits(ms / 6e4, 60, "h", "min");
  return twoUnits(ms / 3.6e6, 24, "d", "h");
}

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/** @param {number} size */
export function bytes(size) {
  let [value, unit] = [size, 0];
  while (Math.abs(value) >= 1023.5 && unit + 1 < BYTE_UNITS.length) [value, unit] = [value / 1024, unit + 1];
  return `${significant(value)} ${BYTE_UNITS[unit]}`;
}

/** Only a whole share reads 100%, and only none reads 0%. @param {number} share */
export function percent(share) {
  const value = share * 100;
  if (value > 0 && value < 0.005) return "<0.01%";
  if (value >= 99.95 && value < 100) return `${Math.min(value, 99.99).toFixed(2)}%`;
  return `${significant(value)}%`;
}

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value */
export function count(value) {
  return grouped.format(value);
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** How each unit is shown, and what it is called where numbers are exported raw. */
export const UNITS = {
  count: { format: count, raw: "" },
  ms: { format: duration, raw: "ms" },
  bytes: { format: bytes, raw: "bytes" },
  rate: { format: (/** @type {number} */ value) => `${bytes(value)}/s`, raw: "bytes/s" },
  share: { format: percent, raw: "0 to 1" },
};

/** @typedef {keyof typeof UNITS} Unit */
