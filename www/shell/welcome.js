// The empty page: what gclens does, where to drop a trace, samples, and how to record one.

/** @import { FormatEntry } from "../engine/types.js" */
/** @import { Shell } from "./shell.js" */

import { SAMPLES } from "../app/samples.js";
import { Engine } from "../engine/engine.js";
import { button, copyButton, el, fill } from "../ui/dom.js";
import { segmented } from "../ui/segmented.js";

/** @type {Record<string, string>} */
const RUNTIME_TITLES = {
  HotSpot: "Java",
  V8: "Node.js and Chrome",
  SpiderMonkey: "Firefox",
  Native: "Allocators",
  Custom: "Your own",
};

/** @param {Shell} shell */
export function createWelcome(shell) {
  const drop = el(
    "div",
    { class: "drop-zone" },
    el("p", { class: "drop-title" }, "Drop traces, an archive or a folder here"),
    button("Choose files", () => shell.chooseFiles(), { class: "primary" }),
    el("p", { class: "muted" }, "Or paste a log or a gclens link anywhere on this page"),
  );
  const samples = SAMPLES.map(({ id, title, about, view }) =>
    button(
      [el("strong", {}, title), el("span", {}, about)],
      () => shell.go([`sample=${id}`, view].filter(Boolean).join("&")),
      {
        class: "sample",
      },
    ),
  );
  return el(
    "div",
    { class: "welcome" },
    el("h1", {}, "See what paused, what grew and why"),
    el(
      "p",
      { class: "lead" },
      "Open a GC or memory trace from any runtime. It is read in your browser and never leaves it.",
    ),
    drop,
    el("h2", {}, "Try a sample"),
    el("div", { class: "samples" }, samples),
    el("h2", {}, "Record a trace"),
    recording(),
  );
}

function recording() {
  const element = el("div", { class: "recording card" });
  const list = el("dl");
  Engine.spare()
    .call("formats", null)
    .then((formats) => {
      const show = (/** @type {string} */ runtime) =>
        fill(list, formats.filter((format) => format.runtime === runtime).map(recipe));
      const runtimes = [...new Set(formats.map((format) => format.runtime))];
      runtimes.sort((a, b) => Number(a === "Custom") - Number(b === "Custom"));
      const choices = runtimes.map(
        (runtime) => /** @type {const} */ ([runtime, RUNTIME_TITLES[runtime] ?? runtime]),
      );
      fill(element, segmented("Runtime", choices, runtimes[0], show).element, list);
      show(runtimes[0]);
    });
  return element;
}

/** @param {FormatEntry} format */
function recipe({ title, recording }) {
  return [
    el("dt", {}, title),
    el(
      "dd",
      {},
      el("code", {}, recording),
      copyButton(() => recording),
    ),
  ];
}
