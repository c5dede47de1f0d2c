// The frame of a section, and the notes that qualify its figures.

/** @import { Child } from "./dom.js" */
/** @import { RunReport, Topic } from "../engine/types.js" */

import { el } from "./dom.js";

/**
 * @param {{ title: string, explanation?: Child, tools?: Child }} heading
 * @param {"h2" | "h3"} level
 */
export function cardHeading({ title, explanation, tools }, level = "h2") {
  return el(
    "div",
    { class: "card-heading" },
    el(level, {}, title),
    tools && el("div", { class: "tools" }, tools),
    explanation && el("p", { class: "explanation" }, explanation),
  );
}

/** @param {Child[]} children */
export function card(...children) {
  return el("section", { class: "card" }, ...children);
}

/**
 * @param {RunReport} report
 * @param {Topic[]} topics
 */
export function notes(report, ...topics) {
  const relevant = (report.notes ?? []).filter((note) => topics.includes(note.topic));
  return relevant.map((note) => el("p", { class: "note" }, note.text));
}

/**
 * Labels with their values; those without a value are left out.
 * @param {[string, Child][]} entries
 */
export function facts(entries) {
  const known = entries.filter(([, value]) => value);
  return el(
    "dl",
    { class: "facts" },
    known.map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]),
  );
}
