// Choosing the clock and its zone, and giving a start time to a trace that has none.

/** @import { Session } from "../../app/session.js" */
import { zoneName } from "../../app/clock.js";
import { el, fill } from "../../ui/dom.js";
import { menu } from "../../ui/menu.js";
import { segmented } from "../../ui/segmented.js";
import { field } from "./field.js";

/** Every offset that some place keeps, in minutes. */
const ZONES = [
  ...Array.from({ length: 27 }, (_, hour) => (hour - 12) * 60),
  -570,
  -210,
  -150,
  210,
  270,
  330,
  345,
  390,
  525,
  570,
  630,
  765,
];

/** @param {Session} session */
export function createClockChoice(session) {
  const { time } = session.whole.report;
  const zero = time?.wall_zero_ms;
  const start = (zero === undefined || session.view.start) && session.hasEveryRow && startMenu(session);
  if (!time || zero === undefined) return el("div", { class: "tools" }, start);

  const kind = segmented(
    "Clock",
    [
      ["uptime", "Uptime"],
      ["wall", "Wall clock"],
    ],
    "wall",
    (clock) => session.change({ clock }, "replace"),
  );
  const own = -new Date(zero + time.start_ms).getTimezoneOffset();
  const logged = session.whole.zones;
  const zone = el("select", { "aria-label": "Time zone" });
  zone.onchange = () => session.change({ zone: zone.value ? Number(zone.value) : undefined }, "replace");
  const unzoned = el("span", { class: "muted" }, "the trace's local time");

  const remark = (/** @type {number} */ offset) =>
    logged.length === 1 && offset === logged[0] ? " (trace)" : offset === own ? " (yours)" : "";
  const offsets = [...new Set([...ZONES, own || 0, ...logged, session.view.zone ?? 0])].sort((a, b) => a - b);
  fill(
    zone,
    // Summer time began or ended.
    logged.length > 1 && el("option", { value: "" }, "As logged"),
    offsets.map((offset) => el("option", { value: offset }, zoneName(offset) + remark(offset))),
  );
  session.on("figures", () => {
    const { isUptime } = session.clock;
    kind.set(isUptime ? "uptime" : "wall");
    zone.value = String(session.view.zone ?? (logged.length === 1 ? logged[0] : ""));
    zone.hidden = isUptime || logged.length === 0;
    unzoned.hidden = isUptime || logged.length > 0;
  });
  return el("div", { class: "tools" }, start, kind.element, zone, unzoned);
}

/** @param {Session} session */
function startMenu(session) {
  const content = () => {
    const problem = el("div", { role: "status" });
    const { input, label } = field(
      "Started at",
      problem,
      async (text) => {
        if (text) await session.engine.call("check_start", text);
        await session.change({ start: text || undefined, clock: undefined });
      },
      { actsWhenLeft: false },
    );
    Object.assign(input, {
      value: session.view.start ?? "",
      placeholder: "2026-03-04 14:00:00",
      autofocus: true,
    });
    const help = el(
      "p",
      { class: "explanation" },
      "The trace has only uptime. Give the time at uptime zero, and press Enter.",
    );
    return el("div", { class: "menu-form" }, help, label, problem);
  };
  return menu("Start time", content, { class: "opens-menu quiet" });
}
