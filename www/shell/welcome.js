// The empty page: what gclens does, where to drop a trace, samples, and how to record one.

/** @import { Shell } from "./shell.js" */

import { SAMPLES } from "../app/samples.js";
import { FORMATS } from "../engine/formats.js";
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
  const list = el("dl");
  const show = (/** @type {string} */ runtime) =>
    fill(list, FORMATS.filter((format) => format.runtime === runtime).map(recipe));
  const runtimes = [...new Set(FORMATS.map((format) => format.runtime))];
  runtimes.sort((a, b) => Number(a === "Custom") - Number(b === "Custom"));
  const choices = runtimes.map(
    (runtime) => /** @type {const} */ ([runtime, RUNTIME_TITLES[runtime] ?? runtime]),
  );
  show(runtimes[0]);
  return el(
    "div",
    { class: "recording card" },
    segmented("Runtime", choices, runtimes[0], show).element,
    list,
  );
}

/** @param {FORMATS[number]} format */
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
