// Says that the browser keeps traces, and forgets them on request.

import { countKept, dropOld, forgetAll, keptTraces } from "../app/kept.js";
import { button, el } from "../ui/dom.js";

const KEPT =
  "So that reload works, this browser keeps the traces that you open until a day after their last use.";

export function createKeptNotice() {
  const text = el("span", { tabindex: -1 });
  const forget = button("Forget traces", async () => {
    await forgetAll();
    text.textContent = "The browser keeps no traces now.";
    text.focus();
  });
  const element = el("p", { class: "kept-notice", hidden: true }, text, forget);
  keptTraces.addEventListener("change", async () => {
    forget.hidden = (await countKept()) === 0;
    if (forget.hidden) return;
    text.textContent = KEPT;
    element.hidden = false;
  });
  dropOld();
  return element;
}
