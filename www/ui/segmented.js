// A row of buttons of which one is pressed.

import { button, el } from "./dom.js";

/**
 * @template {string} Value
 * @param {string} label
 * @param {readonly (readonly [Value, string])[]} choices each a value and its text
 * @param {Value} initial
 * @param {(value: Value) => unknown} onChoose
 */
export function segmented(label, choices, initial, onChoose) {
  const buttons = choices.map(([value, text]) =>
    button(text, () => {
      control.set(value);
      onChoose(value);
    }),
  );
  const control = {
    element: el("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    value: initial,
    /** @param {Value} chosen */
    set(chosen) {
      control.value = chosen;
      for (const [index, [value]] of choices.entries()) {
        buttons[index].setAttribute("aria-pressed", String(value === chosen));
      }
    },
  };
  control.set(initial);
  return control;
}
