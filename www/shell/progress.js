// How far a load has come, and the way to cancel it.

/** @import { Progress } from "../engine/calls.js" */
/** @import { Engine } from "../engine/engine.js" */

import { button, el } from "../ui/dom.js";
import { bytes } from "../ui/format.js";
import { createPreview } from "./preview.js";

/** @param {() => void} cancel */
export function createProgress(cancel) {
  const title = el("strong", { class: "ellipsis" });
  const amount = el("span", { class: "muted" });
  const bar = el("progress", { "aria-label": "Bytes read" });
  const preview = createPreview();
  const element = el(
    "div",
    { class: "progress card", hidden: true },
    title,
    amount,
    bar,
    button("Cancel", cancel),
    preview.element,
  );
  return {
    element,
    /** @param {string} name */
    start(name) {
      title.textContent = `Reading ${name}`;
      amount.textContent = "";
      bar.removeAttribute("value");
      preview.hide();
      element.hidden = false;
    },
    /** @param {string} text */
    wait(text) {
      title.textContent = text;
      amount.textContent = "";
      bar.removeAttribute("value");
    },
    /**
     * @param {Engine} engine
     * @param {Progress} progress
     */
    show(engine, progress) {
      preview.update(engine, progress);
      title.textContent = `Reading ${progress.name}`;
      amount.textContent = bytes(progress.bytes) + (progress.total ? ` of ${bytes(progress.total)}` : "");
      if (progress.total) bar.value = progress.bytes / progress.total;
    },
    stop() {
      element.hidden = true;
      preview.hide();
    },
  };
}
