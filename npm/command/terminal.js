// Standard output and standard error.

import { inspect } from "node:util";

/** @type {Record<string, string>} */
const STYLES = { strong: "bold", faint: "dim", good: "green", warning: "yellow", bad: "red", accent: "cyan" };

/**
 * The engine has made its own messages harmless. Node's quote file names, which may hold anything.
 * @param {string} message
 */
export function complain(message) {
  const shown = message.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd");
  process.stderr.write(`gclens: ${shown}\n`);
}

/** @param {Array<[tone: string, text: string]>} spans */
export function painted(spans) {
  const hasColors = process.stdout.hasColors();
  const paint = (/** @type {[string, string]} */ [tone, text]) => {
    const codes = hasColors && inspect.colors[STYLES[tone]];
    return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
  };
  return spans.map(paint).join("");
}
