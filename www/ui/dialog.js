// Modal dialogs.

/** @import { Child } from "./dom.js" */

import { button, el } from "./dom.js";

/**
 * Opens a dialog that removes itself when it closes.
 * @param {string} title
 * @param {Child} content
 */
export function openDialog(title, content) {
  const close = button("×", () => dialog.close(), { class: "quiet icon", "aria-label": "Close" });
  const heading = el("div", { class: "dialog-heading" }, el("h2", {}, title), close);
  const dialog = el("dialog", { "aria-label": title }, heading, content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {Node[]} content
 * @param {string} consent the label of the button that agrees
 * @returns {Promise<boolean>}
 */
export function ask(title, content, consent) {
  const buttons = el(
    "div",
    { class: "dialog-buttons" },
    button("Cancel", () => dialog.close()),
    button(consent, () => dialog.close("yes"), { class: "primary" }),
  );
  const dialog = openDialog(title, [...content, buttons]);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
