// Hands the user a file.

/** @import { Session } from "../app/session.js" */

import { el } from "../ui/dom.js";

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const url = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** The trace's name, fit to start a file name. @param {Session} session */
export function fileStem({ overview, runIndex }) {
  const name = overview.runs[runIndex].file?.split(/[\\/]/).pop() ?? "";
  return name.replace(/(\.[a-z]\w{1,4})+$/, "").replace(/[^\w.-]+/g, "-") || "gclens";
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>} at twice the SVG's size
 */
export async function pngOf(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * 2, image.height * 2);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
