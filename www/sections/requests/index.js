// "Was it GC that made my requests slow?": the slowest, and how their files were read.

/** @import { Section } from "../../app/section.js" */
/** @import { Session } from "../../app/session.js" */
/** @import { EventRef } from "../../engine/calls.js" */

import { card, cardHeading } from "../../ui/card.js";
import { el, fill } from "../../ui/dom.js";
import { createTable } from "../../widgets/table.js";
import { createFigureRow } from "../figures.js";
import { createSettings } from "./controls.js";

/** @type {Section} */
export const requestsSection = {
  id: "requests",
  title: "Requests",
  applies: ({ report }) => report.requests,
  create,
};

/** @param {Session} session */
function create(session) {
  const readings = el("div");
  const table = createTable(session, {
    name: "Slowest requests",
    spec: { report: "slow-requests" },
    empty: "No requests to list",
    onSelect(position) {
      const request = session.report.requests?.slowest?.[position];
      if (!request) return;
      const { start_ms, duration_ms, event } = request;
      return session.reveal([start_ms, start_ms + duration_ms], event && [event.track, event.index]);
    },
  });
  session.on("figures", () => {
    const texts = session.report.requests?.readings ?? [];
    fill(readings, ...texts.map((text) => el("p", { class: "note" }, text)));
  });
  const explanation = "Click one to see it on the timeline, with the pause or stall that stopped it.";
  return card(
    el("div", { class: "figures request-figures" }, createFigureRow(session, "request_figures")),
    cardHeading({ title: "Slowest requests", explanation }),
    session.hasEveryRow && createSettings(session),
    table.element,
    readings,
  );
}

/**
 * For the details of a pause or a stall.
 * @param {Session} session
 * @param {EventRef} event
 */
export async function requestsDuring(session, event) {
  const sentence = session.report.requests && (await session.engine.call("ask", { requests_during: event }));
  if (!sentence) return undefined;
  const table = createTable(session, {
    name: "Requests under way",
    spec: { event_requests: event },
    limit: 5,
    empty: "",
    follows: false,
  });
  await table.show();
  return el("div", { class: "event-requests" }, el("p", {}, el("strong", {}, sentence)), table.element);
}
