// Asks the engine for what is on screen, in a form that can travel.

/** @import { Session } from "../app/session.js" */
/** @import { Wish } from "../engine/share.js" */

import { formatFragment, reportOptions } from "../app/view.js";
import { savedBlankPage, siteFile } from "../engine/assets.js";
import { download, fileStem } from "../widgets/download.js";

let blankPage = savedBlankPage;

/**
 * @param {Session} session
 * @param {boolean} includePrivate
 * @returns {Wish}
 */
export function wishOf({ runIndex, view }, includePrivate) {
  const options = reportOptions(view);
  return { run: runIndex, options, view: formatFragment("", view), include_private: includePrivate };
}

/**
 * @param {Session} session
 * @param {boolean} includePrivate
 */
export async function saveReport(session, includePrivate) {
  blankPage ??= await assembleBlankPage(session);
  const page = await session.engine.call("saved_page", {
    ...wishOf(session, includePrivate),
    blank: blankPage,
  });
  download(`${includePrivate ? fileStem(session) : "gclens"}-report.html`, page);
}

/**
 * The engine says which files it needs, and those name further ones.
 * @param {Session} session
 */
async function assembleBlankPage({ engine }) {
  /** @type {(path: string) => Promise<[string, ArrayBuffer]>} */
  const fetched = async (path) => [path, await siteFile(path)];
  for (;;) {
    const answer = await engine.call("blank_page", undefined);
    if (typeof answer === "string") return answer;
    await engine.call("add_site_files", await Promise.all(answer.map(fetched)));
  }
}
