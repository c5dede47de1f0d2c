// Asks the engine for what is on screen, in a form that can travel.

/** @import { Session } from "../app/session.js" */

import { savedBlankPage, siteFile } from "../engine/assets.js";
import { download, fileStem } from "../widgets/download.js";

/**
 * @param {Session} session
 * @param {boolean} include_private
 */
export async function saveReport(session, include_private) {
  const blank = savedBlankPage ?? new TextDecoder().decode(await siteFile("blank-report.html"));
  const page = await session.engine.call("saved_page", [{ view: session.view, include_private }, blank]);
  download(`${include_private ? fileStem(session) : "gclens"}-report.html`, page);
}
