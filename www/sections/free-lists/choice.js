// Which pool and which snapshot the charts show, and the controls that pick them.

/** @import { Session } from "../../app/session.js" */

/** @import { KnownPool, PoolReading } from "../../engine/types.js" */

import { button, el } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { latest } from "../../ui/latest.js";

const ALL_POOLS = "*";

export class Choice {
  /** The chosen pool in each selected snapshot. @type {PoolReading[]} */
  readings = [];
  /** What can be picked: a collection's two readings, or any other by itself. @type {PoolReading[][]} */
  stops = [];
  /** The pool that is shown until the user picks one. @type {KnownPool | undefined} */
  #usualPool;
  /** @type {(() => unknown)[]} */
  #listeners = [];
  /** @type {unknown[]} */
  #readFor = [];
  #refresh = latest(() => this.#read());

  /**
   * @param {Session} session
   * @param {KnownPool | undefined} pool absent for all pools together
   */
  constructor(session, pool) {
    this.session = session;
    this.#usualPool = pool;
    session.on("figures", this.#refresh);
    session.follow("free-lists", this.#refresh);
  }

  /** Absent for all pools together. */
  get pool() {
    const label = this.session.choice("free-lists.pool");
    return label === ALL_POOLS
      ? undefined
      : (this.session.whole.pools.find((pool) => pool.label === label) ?? this.#usualPool);
  }

  /** Of the picked snapshot's stop, or else of the last collection, or else of the last stop. */
  get position() {
    const candidates = [
      this.stops.findIndex((stop) =>
        stop.some(({ number }) => String(number) === this.session.choice("free-lists.snapshot")),
      ),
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
    return this.session.choose({
      "free-lists.pool": pool === this.#usualPool ? undefined : (pool?.label ?? ALL_POOLS),
    });
  }

  /** @param {number | undefined} number */
  pickSnapshot(number) {
    return this.session.choose({ "free-lists.snapshot": number });
  }

  async #read() {
    const [{ pool }, { current }] = [this, this.session];
    if (this.#readFor[0] !== current || this.#readFor[1] !== pool) {
      this.readings = await this.session.engine.call("pool_readings", pool?.key ?? null);
      [this.stops, this.#readFor] = [[], [current, pool]];
      for (const reading of this.readings) {
        if (reading.ends_collection) this.stops.at(-1)?.push(reading);
        else this.stops.push([reading]);
      }
    }
    await Promise.all(this.#listeners.map((listener) => listener()));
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
