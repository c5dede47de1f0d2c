// A button that opens a small panel of choices below itself.

/** @import { Attributes, Child } from "./dom.js" */

import { button, el, fill } from "./dom.js";

const MARGIN = 8;

/**
 * @param {string} label
 * @param {() => Child} content made anew each time it opens
 * @param {Attributes} attributes of the button
 */
export function menu(label, content, attributes = {}) {
  const panel = el("div", { class: "menu", popover: "auto" });
  const opener = el("button", { type: "button", class: "opens-menu", ...attributes }, label);
  opener.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", (event) => {
    if (/** @type {ToggleEvent} */ (event).newState !== "open") return;
    fill(panel, content());
    const { left, right, bottom } = opener.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const opensLeft = left > clientWidth / 2;
    panel.style.top = `${bottom + scrollY + 4}px`;
    panel.style.left = opensLeft ? "auto" : `${Math.max(MARGIN, left)}px`;
    panel.style.right = opensLeft ? `${Math.max(MARGIN, clientWidth - right)}px` : "auto";
  });
  return el("span", { class: "menu-anchor" }, opener, panel);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function menuItem(label, action) {
  const item = button(label, () => {
    /** @type {HTMLElement | null} */ (item.closest("[popover]"))?.hidePopover();
    return action();
  });
  return item;
}
