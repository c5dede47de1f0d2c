// Sharing, as the rest of the page meets it: the button, the exports and a reduced report's banner.

/** @import { Session } from "../app/session.js" */
/** @import { Section } from "../app/section.js" */

import { button, el } from "../ui/dom.js";
import { menuItem } from "../ui/menu.js";
import { download, fileStem } from "../widgets/download.js";
import { openShareDialog } from "./dialog.js";
import { saveReport, ticketOf } from "./outputs.js";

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
  const saveMarkdown = async () => download(`${fileStem(session)}.md`, await ticketOf(session));
  return [
    menuItem("Report as one HTML file", () => saveReport(session, false)),
    menuItem("Summary as Markdown", saveMarkdown),
  ];
}

/** @param {Session} session */
function banner(session) {
  const { left_out = [] } = session.overview.reduced?.[session.runIndex] ?? {};
  const [first, ...more] = left_out;
  const { range, hidden } = session.scope;
  const scope = [
    range ? `of ${session.clock.moment(range[0])} to ${session.clock.moment(range[1])}` : "of the whole run",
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
