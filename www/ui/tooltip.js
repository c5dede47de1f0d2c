// The one tooltip of the page.

/** @import { Tip } from "../engine/types.js" */

import { facts } from "./card.js";
import { el, fill } from "./dom.js";
import { swatch } from "./theme.js";

const GAP = 14;
const element = el("div", { class: "tooltip", role: "tooltip", hidden: true });
document.body.append(element);
addEventListener("scroll", hideTooltip, { passive: true });

/**
 * @param {Tip} tip
 * @param {{ clientX: number, clientY: number }} pointer
 */
export function showTooltip(tip, { clientX, clientY }) {
  fill(
    element,
    el("strong", {}, tip.color !== null && swatch(tip.color), tip.title),
    facts(tip.rows),
    tip.lines.length > 0 && el("pre", {}, tip.lines.join("\n")),
  );
  element.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = element;
  const left =
    clientX + GAP + width < document.documentElement.clientWidth ? clientX + GAP : clientX - GAP - width;
  const top = clientY + GAP + height < innerHeight ? clientY + GAP : clientY - GAP - height;
  element.style.translate = `${Math.round(Math.max(4, left))}px ${Math.round(Math.max(4, top))}px`;
}

export function hideTooltip() {
  element.hidden = true;
}
