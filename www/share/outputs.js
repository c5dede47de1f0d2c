// Asks the engine for what is on screen, in a form that can travel.

/** @import { Session } from "../app/session.js" */

import { savedBlankPage, siteFile } from "../engine/assets.js";
import { download, fileStem } from "../widgets/download.js";
import { rememberedBase } from "./address.js";

/**
 * @param {Session} session
 * @param {boolean} include_private
 */
export async function saveReport(session, include_private) {
  const blank = savedBlankPage ?? new TextDecoder().decode(await siteFile("blank-report.html"));
  const page = await session.engine.call("saved_page", [{ view: session.view, include_private }, blank]);
  download(`${include_private ? fileStem(session) : "gclens"}-report.html`, page);
}

/** Markdown, without what is private. @param {Session} session */
export function ticketOf({ engine, view }) {
  return engine.call("markdown", { view, include_private: false, base: rememberedBase() });
}
