// Which pool and which snapshot the charts show, and the controls that pick them.

/** @import { Session } from "../../app/session.js" */

/** @import { KnownPool, PoolReading } from "../../engine/types.js" */

import { button, el } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";

export class Choice {
  /** The chosen pool in each selected snapshot. @type {PoolReading[]} */
  readings = [];
  /** What can be picked: a collection's two readings, or any other by itself. @type {PoolReading[][]} */
  stops = [];
  /** The snapshot that the user picked. @type {number | undefined} */
  #wanted;
  /** @type {(() => unknown)[]} */
  #listeners = [];
  #refresh = latest(() => this.#read());

  /**
   * @param {Session} session
   * @param {KnownPool | undefined} pool absent for all pools together
   */
  constructor(session, pool) {
    this.session = session;
    this.pool = pool;
    session.on("figures", this.#refresh);
  }

  /** Of the picked snapshot's stop, or else of the last collection, or else of the last stop. */
  get position() {
    const candidates = [
      this.stops.findIndex((stop) => stop.some(({ number }) => number === this.#wanted)),
      this.stops.findLastIndex((stop) => stop.length > 1),
    ];
    return candidates.find((position) => position >= 0) ?? this.stops.length - 1;
  }

  /** @returns {PoolReading[]} */
  get picked() {
    return this.stops[this.position] ?? [];
  }

  /** The picked pool and snapshot, as the engine takes them. */
  get place() {
    return { pool: this.pool?.key, snapshot: this.picked.at(-1)?.number };
  }

  /** @param {() => unknown} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {KnownPool | undefined} pool */
  pickPool(pool) {
    this.pool = pool;
    return this.#refresh();
  }

  /** @param {number | undefined} number */
  pickSnapshot(number) {
    this.#wanted = number;
    return this.#announce();
  }

  async #read() {
    this.readings = await this.session.engine.call("pool_readings", this.pool?.key ?? null);
    this.stops = [];
    for (const reading of this.readings) {
      if (reading.ends_collection) this.stops.at(-1)?.push(reading);
      else this.stops.push([reading]);
    }
    await this.#announce();
  }

  #announce() {
    return Promise.all(this.#listeners.map((listener) => listener()));
  }
}

/** @param {Choice} choice */
export function poolPicker(choice) {
  const options = [undefined, ...choice.session.whole.pools];
  // A shortened report may have lost some pools.
  const together = choice.session.hasEveryRow ? "All pools" : "All listed pools";
  const select = el(
    "select",
    { "aria-label": "Pool" },
    options.map((pool) => el("option", {}, pool?.label ?? together)),
  );
  select.onchange = () => choice.pickPool(options[select.selectedIndex]);
  choice.onChange(() => {
    select.selectedIndex = options.indexOf(choice.pool);
  });
  return el("label", { class: "field pool-picker" }, "Pool", select);
}

/**
 * Says which snapshot is shown, and steps through them when there are several.
 * @param {Choice} choice
 */
export function snapshotPicker(choice) {
  const go = (/** @type {number} */ position) => choice.pickSnapshot(choice.stops[position]?.[0].number);
  const earlier = button("‹", () => go(choice.position - 1), {
    class: "icon",
    "aria-label": "Earlier snapshot",
  });
  const later = button("›", () => go(choice.position + 1), { class: "icon", "aria-label": "Later snapshot" });
  const slider = el("input", { type: "range", min: 0, "aria-label": "Snapshot" });
  slider.oninput = () => go(slider.valueAsNumber);
  const [controls, caption] = [el("div", { class: "tools" }, earlier, slider, later), el("output")];
  choice.onChange(() => {
    const { position, stops } = choice;
    controls.hidden = stops.length < 2;
    earlier.disabled = position <= 0;
    later.disabled = position >= stops.length - 1;
    slider.max = String(stops.length - 1);
    slider.value = String(position);
    slider.ariaValueText = caption.textContent = describe(choice);
  });
  return el("div", { class: "snapshot-picker" }, controls, caption);
}

/** `Snapshots 3 and 4 · Global GC Start → Global GC End · 1.250 s`. @param {Choice} choice */
function describe({ picked, session }) {
  if (picked.length === 0) return "";
  const [{ time_ms }] = picked;
  const parts = [
    `Snapshot${picked.length > 1 ? "s" : ""} ${picked.map(({ number }) => count(number)).join(" and ")}`,
    picked.map(({ reason }) => reason).join(" → "),
    time_ms !== null && session.clock.moment(time_ms),
  ];
  return parts.filter(Boolean).join(" · ");
}
