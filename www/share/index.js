// Sharing, as the rest of the page meets it: the button, the exports and a reduced report's banner.

/** @import { Session } from "../app/session.js" */
/** @import { Section } from "../app/section.js" */

import { button, el } from "../ui/dom.js";
import { menuItem } from "../ui/menu.js";
import { download, fileStem } from "../widgets/download.js";
import { rememberedBase } from "./address.js";
import { openShareDialog } from "./dialog.js";
import { saveReport } from "./outputs.js";

/** @type {Section[]} */
export const shareSections = [
  {
    id: "shared",
    title: "This link",
    applies: (_whole, session) => !session.hasEveryRow,
    create: banner,
  },
];

/** @param {Session} session */
export function shareButton(session) {
  return button("Share", () => openShareDialog(session), { class: "primary" });
}

/**
 * Both leave private text out; the dialog can put it in.
 * @param {Session} session
 */
export function exportItems(session) {
  const saveMarkdown = async () => {
    const request = { view: session.view, include_private: false, base: rememberedBase() };
    download(`${fileStem(session)}.md`, await session.engine.call("markdown", request));
  };
  return [
    menuItem("Report as one HTML file", () => saveReport(session, false)),
    menuItem("Summary as Markdown", saveMarkdown),
  ];
}

/** @param {Session} session */
function banner(session) {
  const { left_out = [], selection } = session.overview.reduced?.[session.runIndex] ?? {};
  const [first, ...more] = left_out;
  const { time } = session.whole.report;
  const hidden = [...(selection?.hidden_kinds ?? []), ...(selection?.hidden_causes ?? [])];
  const isRange = (selection?.from_ms ?? selection?.to_ms ?? null) !== null;
  const scope = [
    isRange && time
      ? `of ${session.clock.moment(time.start_ms)} to ${session.clock.moment(time.end_ms)}`
      : "of the whole run",
    hidden.length > 0 && `without ${hidden.join(", ")}`,
  ];
  return el(
    "details",
    { class: "shared-banner" },
    el(
      "summary",
      {},
      el("strong", {}, "Shortened to fit a link."),
      ` Figures are exact, ${scope.filter(Boolean).join(", ")}.`,
      first && ` Charts and lists keep ${first}.`,
    ),
    more.length > 0 && el("p", {}, `They also keep ${more.join(" · ")}.`),
    el(
      "p",
      {},
      "Curves and the heap's outline are rounded for drawing, and figures do not follow the zoom. " +
        "For every row, ask the sender for the HTML file.",
    ),
  );
}
