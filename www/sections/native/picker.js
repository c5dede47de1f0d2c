// Which two snapshots of native memory are compared, and the controls that pick them.

/** @import { Session } from "../../app/session.js" */
import { el, fill } from "../../ui/dom.js";
import { count } from "../../ui/format.js";

/** A choice holds a snapshot's number in the whole run, which no range changes. */
export class SnapshotPicker {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  get all() {
    return this.session.report.native ?? [];
  }

  /** Of the one that is shown: the last that is whole, until the user picks another. */
  get index() {
    const lastWhole = this.all.findLastIndex(({ partial }) => !partial);
    return this.#picked("native.snapshot") ?? (lastWhole >= 0 ? lastWhole : Math.max(0, this.all.length - 1));
  }

  /** Of the one that growth is counted from. Absent when none comes before the one that is shown. */
  get since() {
    const first = this.#picked("native.since") ?? this.all.findIndex(({ partial }) => !partial);
    return first >= 0 && first !== this.index ? first : undefined;
  }

  get snapshot() {
    return this.all.at(this.index);
  }

  /** As the engine takes them, the earlier first. */
  get between() {
    const { since, index } = this;
    const tag = this.session.choice("native.tag");
    return since === undefined
      ? { last: index, tag }
      : { first: Math.min(since, index), last: Math.max(since, index), tag };
  }

  /** @param {string} name */
  #picked(name) {
    const index = this.all.findIndex(
      ({ number }, at) => String(number ?? at + 1) === this.session.choice(name),
    );
    return index >= 0 ? index : undefined;
  }

  /** @param {number} index */
  pick(index, name = "native.snapshot") {
    return this.session.choose({ [name]: this.all[index]?.number ?? index + 1 });
  }

  /** Keeps what these fill on the picks. @param {(() => unknown)[]} shows */
  follow(...shows) {
    for (const show of shows) {
      this.session.on("figures", show);
      this.session.follow("native", show);
    }
  }

  /** `3 of 6, at 14:03:07.250`. @param {number} index */
  describe(index, withCount = true) {
    const { at_ms, partial } = this.all[index] ?? {};
    const moment = at_ms === undefined ? "" : `, at ${this.session.clock.moment(at_ms)}`;
    const all = withCount ? ` of ${count(this.all.length)}` : "";
    return `${count(index + 1)}${all}${moment}${partial ? ", cut off" : ""}`;
  }

  /**
   * @param {string} label
   * @param {string} caption
   * @param {string} name of the choice
   * @param {() => number} current
   */
  slider(label, caption, name, current) {
    const [slider, text] = [el("input", { type: "range", min: 1, "aria-label": label }), el("span")];
    const element = el("div", { class: "field native-picker" }, caption, slider, text);
    slider.oninput = () => this.pick(slider.valueAsNumber - 1, name);
    this.follow(() => {
      element.hidden = this.all.length === 0;
      slider.max = String(this.all.length);
      slider.value = String(current() + 1);
      slider.ariaValueText = this.describe(current(), name === "native.snapshot");
      fill(text, slider.ariaValueText);
    });
    return element;
  }
}
