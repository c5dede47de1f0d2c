// The Share dialog: four forms of the report, and what each of them includes.

/** @import { Session } from "../app/session.js" */
/** @import { SharedLink } from "../engine/types.js" */

import { openDialog } from "../ui/dialog.js";
import { button, checkbox, copyButton, el, fill } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { latest } from "../ui/latest.js";
import { segmented } from "../ui/segmented.js";
import { hostedCopy, isPublicPage, isWeb, ownAddress, rememberHostedCopy } from "./address.js";
import { saveReport } from "./outputs.js";

/** @typedef {"short" | "detailed" | "html" | "markdown"} Form */
/** @typedef {{ form: Form, includePrivate: boolean, hosted: string }} Choices */
/** @typedef {{ text: string, link?: SharedLink }} Result */

/** @type {[Form, string][]} */
const FORMS = [
  ["short", "Short link"],
  ["detailed", "Detailed link"],
  ["html", "HTML file"],
  ["markdown", "Markdown"],
];
const PURPOSES = {
  short: "For chat and mail. The report is inside the link, so nothing is uploaded.",
  detailed: "For tickets. The report is inside the link, which chat and mail may cut.",
  html: "One file that opens offline in any browser, with everything working.",
  markdown: "For a ticket: the verdict, your notes, the advice, the figures and the short link.",
};

/**
 * Opens once the short link is there, so that the dialog is never without one.
 * @param {Session} session
 */
export async function openShareDialog(session) {
  /** @type {Choices} */
  const choices = { form: "short", includePrivate: false, hosted: hostedCopy() };
  const [purpose, output, contents] = [el("p", { class: "muted" }), el("div"), el("ul")];
  const address = isPublicPage() ? undefined : addressField(choices, () => refresh());
  const refresh = latest(async () => {
    const asked = { ...choices };
    const result = await produce(session, asked).catch((/** @type {Error} */ error) => error);
    const isError = result instanceof Error;
    fill(purpose, PURPOSES[asked.form]);
    fill(output, isError ? mistake(result) : outputOf(session, asked, result));
    fill(contents, !isError && included(session, asked, result).map((line) => el("li", {}, line)));
    address?.toggleAttribute("hidden", asked.form === "html");
  });
  /** @param {Partial<Choices>} change */
  const choose = (change) => {
    Object.assign(choices, change);
    // What is on show no longer matches the choices, and must not be copied.
    fill(output, el("p", { class: "share-output muted" }, "Preparing…"));
    return refresh();
  };
  await refresh();
  if (document.querySelector(".share-contents")) return;
  openDialog("Share this report", [
    segmented("Form", FORMS, choices.form, (form) => choose({ form })).element,
    purpose,
    output,
    address,
    el("div", { class: "share-contents" }, el("h3", {}, "What it includes"), contents),
    checkbox("Include command lines, host names, file names and paths", false, (includePrivate) =>
      choose({ includePrivate }),
    ),
  ]);
  output.querySelector("button")?.focus();
}

/**
 * @param {Session} session
 * @param {Choices} choices
 * @returns {Promise<Result>}
 */
async function produce(session, { form, includePrivate, hosted }) {
  if (form === "html") return { text: "" };
  const base = hosted || ownAddress();
  const request = {
    view: session.view,
    include_private: includePrivate,
    base,
    detailed: form === "detailed",
  };
  const link = await session.engine.call("link", request);
  return { link, text: form === "markdown" ? await session.engine.call("markdown", request) : link.url };
}

/**
 * @param {Session} session
 * @param {Choices} choices
 * @param {Result} result
 */
function outputOf(session, { form, includePrivate }, { text }) {
  if (form === "html") return el("div", { class: "share-output" }, saveButton(session, includePrivate));
  const field =
    form === "markdown"
      ? el("textarea", { readonly: true, rows: 8, "aria-label": "Markdown" }, text)
      : el("input", {
          type: "text",
          readonly: true,
          value: text,
          "aria-label": "Link",
          "data-share-link": true,
        });
  field.onfocus = () => field.select();
  const copy = copyButton(() => text, form === "markdown" ? "Copy" : "Copy link");
  copy.classList.add("primary");
  const length = el("span", { class: "muted" }, counted(text.length, "character"));
  return el("div", { class: "share-output" }, field, copy, length);
}

/**
 * @param {Session} session
 * @param {boolean} includePrivate
 */
function saveButton(session, includePrivate) {
  const status = el("span", { class: "muted", role: "status" });
  const save = async () => {
    element.disabled = true;
    fill(status, "Preparing…");
    const failure = await saveReport(session, includePrivate).catch(mistake);
    fill(status, failure ?? "Saved to your downloads.");
    element.disabled = false;
  };
  const element = button("Save HTML file", save, { class: "primary" });
  return [element, status];
}

/**
 * @param {Session} session
 * @param {Choices} choices
 * @param {Result} result
 */
function included(session, { includePrivate }, { link }) {
  const leftOut = link?.left_out ?? session.overview.reduced?.[session.runIndex].left_out ?? [];
  const data =
    (link?.is_whole ?? session.hasEveryRow)
      ? ["Every row of every run, so ranges and filters still work."]
      : [
          `Exact figures and findings of ${session.scope.range ? "the selected range" : "this run"}, and its charts in outline.`,
          leftOut.length > 0 && `To fit, it keeps ${leftOut.join(" · ")}.`,
        ];
  const privacy = includePrivate
    ? "Command lines, host names, file names and paths, but not the trace's own text."
    : "Names of phases, functions and tags, but no command lines, host names, file names, paths or trace text.";
  const { title, notes = [] } = session.view;
  const written = (title || notes.length > 0) && "Your title and notes, just as you typed them.";
  const compared = session.isComparing && "The comparison, as it stands now.";
  return [
    ...data,
    "The run, section, zoom and switches that you have now.",
    compared,
    written,
    privacy,
  ].filter(Boolean);
}

/**
 * @param {Choices} choices
 * @param {() => unknown} onChange
 */
function addressField(choices, onChange) {
  const input = el("input", { type: "url", value: choices.hosted, placeholder: "https://…/gclens/" });
  const [warning, problem] = [el("p", { class: "share-warning" }), el("p", { class: "mistake" })];
  const warn = () => warning.toggleAttribute("hidden", choices.hosted !== "");
  fill(
    warning,
    "This page runs on your machine, so others cannot click this link. They can paste it into any " +
      "gclens page, or you can give the address of a hosted copy.",
  );
  input.oninput = () => {
    const address = input.value.trim();
    choices.hosted = isWeb(address) ? new URL(address).href : "";
    fill(problem, address && !choices.hosted && "An address starts with https:// or http://.");
    rememberHostedCopy(choices.hosted);
    warn();
    onChange();
  };
  warn();
  const field = el("label", { class: "field" }, "Hosted copy", input);
  return el("div", { class: "share-address" }, warning, field, problem);
}

/** @param {Error} error */
function mistake({ message }) {
  return el("span", { class: "mistake", role: "alert" }, message[0].toUpperCase() + message.slice(1));
}
