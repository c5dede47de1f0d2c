// The timeline of what has been read so far, while a large file is still loading.

/** @import { Progress } from "../engine/calls.js" */
/** @import { Engine } from "../engine/engine.js" */

import { el } from "../ui/dom.js";
import { bytes } from "../ui/format.js";
import { theme } from "../ui/theme.js";

/** Less is loaded before a picture could be looked at. */
const LEAST_TOTAL_BYTES = 64e6;
const FIRST_BYTES = 4e6;
/** Each picture is of so many times as much as the last, so that all cost less than the final one. */
const GROWTH = 4;
const MOST_WIDTH = 920;
const PLOT_HEIGHT = 300;

export function createPreview() {
  const canvas = el("canvas", { role: "img", "aria-label": "The timeline so far" });
  const caption = el("figcaption", { class: "muted" });
  const element = el("figure", { class: "preview", "data-partial": "", hidden: true }, canvas, caption);
  /** @type {{ engine: Engine, dueBytes: number } | undefined} */
  let shown;

  /**
   * @param {Engine} engine
   * @param {Progress} progress
   */
  async function update(engine, { bytes: read, total = Number.POSITIVE_INFINITY }) {
    if (shown?.engine !== engine) shown = { engine, dueBytes: FIRST_BYTES };
    if (read < shown.dueBytes || total < LEAST_TOTAL_BYTES || read > total / 2) return;
    shown.dueBytes = GROWTH * read;
    const style = { width: Math.floor(Math.min(MOST_WIDTH, 0.92 * innerWidth - 42)), theme: theme() };
    const request = { chart: { timeline: { room: PLOT_HEIGHT } }, style, pixelRatio: devicePixelRatio };
    // The load itself reports whatever goes wrong.
    const drawn = await engine.call("draw_partial", request).catch(() => null);
    if (!drawn || shown?.engine !== engine) return;
    Object.assign(canvas, { width: drawn.bitmap.width, height: drawn.bitmap.height });
    canvas.style.width = `${style.width}px`;
    canvas.getContext("2d")?.drawImage(drawn.bitmap, 0, 0);
    drawn.bitmap.close();
    caption.textContent = `Partial: about the first ${bytes(read)}. The verdict waits for the rest.`;
    element.hidden = false;
  }

  function hide() {
    [shown, element.hidden] = [undefined, true];
  }

  return { element, update, hide };
}
