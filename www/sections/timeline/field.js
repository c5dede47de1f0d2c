// A field for a time.

import { Stopped } from "../../engine/engine.js";
import { el, fill } from "../../ui/dom.js";

/** From and then To are served in turn, since the second builds on the first. */
let served = Promise.resolve();

/**
 * Acts on Enter, or when it is left after an edit, and says in `mistake` what was wrong with its text.
 * @param {string} name
 * @param {HTMLElement} mistake
 * @param {(text: string) => unknown} action
 */
export function field(name, mistake, action, { actsWhenLeft = true } = {}) {
  const input = el("input", { type: "text", spellcheck: "false", autocomplete: "off", enterkeyhint: "go" });
  let [isEdited, waiting] = [false, 0];
  /** @param {string} text */
  async function serve(text) {
    waiting -= 1;
    fill(mistake);
    try {
      await action(text);
    } catch (error) {
      if (error instanceof Error && !(error instanceof Stopped))
        fill(mistake, el("p", { class: "mistake" }, error.message));
    }
  }
  function act() {
    const text = input.value.trim();
    [isEdited, waiting] = [false, waiting + 1];
    served = served.then(() => serve(text));
  }
  input.oninput = () => {
    isEdited = true;
  };
  input.onblur = () => isEdited && actsWhenLeft && act();
  input.onkeydown = ({ key }) => {
    if (key === "Enter") act();
  };
  /** What is being typed stays. @param {string} text */
  function show(text) {
    if (isEdited || waiting > 0 || input.value === text) return;
    const isSelected =
      input === document.activeElement &&
      input.selectionEnd === input.value.length &&
      input.selectionStart === 0;
    input.value = text;
    if (isSelected) input.select();
  }
  return { input, show, label: el("label", { class: "field" }, name, input) };
}
