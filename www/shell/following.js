// Says whether the figures of a followed log are live, in the bar and in the tab's title.

/** @import { Feed } from "../app/feed.js" */
/** @import { Session } from "../app/session.js" */

import { button, el, fill } from "../ui/dom.js";

const LABELS = { following: "Following", ended: "Input ended", gone: "Server gone", failed: "Not following" };

/** The titles of each session's errors, the newest first. @type {WeakMap<Session, string[]>} */
const knownErrors = new WeakMap();

/**
 * @param {Session} session
 * @param {Feed} feed
 */
export function createFollowing(session, feed) {
  const chip = el("span", { class: "chip following", role: "status" });
  const newest = button("Go to the newest", () => session.goToNewest(), { class: "quiet" });
  function show() {
    const { state, heardAt } = feed;
    const { runs } = session.overview;
    const { latest } = runs[session.runIndex];
    const hasRestarted = runs.some((run, index) => run.latest === latest && index !== latest);
    const remark = isStale(feed)
      ? `figures as of ${heardAt.toLocaleTimeString()}`
      : hasRestarted && "restarted";
    const text = [LABELS[state], remark].filter(Boolean).join(" · ");
    // A screen reader would say it again.
    if (chip.textContent !== text) fill(chip, text);
    chip.dataset.follow = state;
    chip.title = isStale(feed) ? feed.reason : "";
    newest.hidden = !session.range && latest === session.runIndex;
  }
  session.on("figures", show);
  session.on("feed", show);
  return [chip, newest];
}

/** What goes before the name in the tab's title. @param {Session} session */
export function alarmsOf(session) {
  const { feed, whole, overview } = session;
  if (!feed) return [];
  const own = (whole.report.findings ?? []).filter(({ severity }) => severity === "error");
  const titles = new Set([...own.map(({ title }) => title), ...(overview.fleet?.errors ?? [])]);
  const known = (knownErrors.get(session) ?? []).filter((title) => titles.has(title));
  const errors = [...new Set([...[...titles].filter((title) => !known.includes(title)), ...known])];
  knownErrors.set(session, errors);
  return [
    ...(isStale(feed) ? [LABELS[feed.state]] : []),
    ...errors.slice(0, 1).map((title) => `⚠ Error: ${title}`),
  ];
}

/** @param {Feed} feed */
function isStale({ state }) {
  return state === "gone" || state === "failed";
}
