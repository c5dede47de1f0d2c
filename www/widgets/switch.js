// Controls and lists whose value is a choice of the view.

/** @import { Session } from "../app/session.js" */
import { toggled } from "../app/view.js";
import { segmented } from "../ui/segmented.js";

/**
 * @template {string} Value
 * @param {Session} session
 * @param {string} name of the choice
 * @param {string} label
 * @param {readonly (readonly [Value, string])[]} choices each a value and its text
 * @param {Value} initial
 */
export function viewSwitch(session, name, label, choices, initial = choices[0]?.[0]) {
  const current = () => choices.find(([value]) => value === session.choice(name))?.[0] ?? initial;
  const control = segmented(label, choices, current(), (value) =>
    session.choose({ [name]: value === initial ? undefined : value }),
  );
  const show = () => control.set(current());
  session.on("figures", show);
  session.on("choices", show);
  return {
    element: control.element,
    get value() {
      return current();
    },
  };
}

/**
 * The names that were switched from their default.
 * @param {Session} session
 * @param {string} name of the choice
 */
export function viewList(session, name) {
  const items = () => session.choice(name)?.split("\n") ?? [];
  /** @param {string} item */
  const toggle = (item) => session.choose({ [name]: toggled(items(), item).join("\n") || undefined });
  return { items, toggle };
}

/** As a part of a choice's name, or of a file's. @param {string} title */
export function slug(title) {
  return title.toLowerCase().replaceAll(/[^a-z0-9]+/g, "-");
}
