// Builds elements. Text is only ever added as text, so nothing from a trace can become markup.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes those that are false or undefined are left out
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const leaves = /** @type {Leaf[]} */ (children.flat(2));
  element.replaceChildren(.../** @type {(Node | string)[]} */ (leaves.filter(Boolean)));
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.onclick = () => action();
  return element;
}

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} action
 */
export function checkbox(label, checked, action) {
  const box = el("input", { type: "checkbox", checked });
  box.onchange = () => action(box.checked);
  return el("label", { class: "check" }, box, label);
}

/**
 * @param {() => string | Promise<string>} text
 * @param {string} label
 */
export function copyButton(text, label = "Copy") {
  const element = button(label, async () => {
    const value = await text();
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    element.textContent = copied || copyBySelection(value, element) ? "Copied" : "Could not copy";
    setTimeout(() => fill(element, label), 1500);
  });
  return element;
}

/**
 * The only way on plain HTTP, where there is no clipboard API.
 * @param {string} text
 * @param {HTMLElement} beside
 */
function copyBySelection(text, beside) {
  const area = el("textarea", { class: "visually-hidden" }, text);
  beside.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  beside.focus();
  return copied;
}
