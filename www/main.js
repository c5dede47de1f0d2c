// Starts the page, and hands the shell whatever the user brings: files, drops, pastes and URLs.

import { droppedInputs, fileInput } from "./app/sources.js";
import { Shell } from "./shell/shell.js";

const bar = /** @type {HTMLElement} */ (document.querySelector(".bar"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const picker = /** @type {HTMLInputElement} */ (main.querySelector("input[type=file]"));
let isAdding = false;

const shell = new Shell(bar, main, ({ add = false } = {}) => {
  isAdding = add;
  picker.click();
});

picker.onchange = () => {
  const adds = isAdding;
  const chosen = [...(picker.files ?? [])].map((file) => fileInput(file));
  isAdding = false;
  picker.value = "";
  if (chosen.length > 0) adds ? shell.addInputs(chosen) : shell.openInputs(chosen);
};
picker.oncancel = () => {
  isAdding = false;
};

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("is-dragging");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("is-dragging");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("is-dragging");
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  droppedInputs(event.dataTransfer).then(
    (inputs) => shell.openInputs(inputs),
    (error) => shell.fail(error),
  );
});

addEventListener("paste", ({ clipboardData, target }) => {
  if (!clipboardData || (target instanceof Element && target.closest("input, textarea, dialog"))) return;
  const [files, text] = [[...clipboardData.files], clipboardData.getData("text/plain")];
  if (files.length > 0) shell.openInputs(files.map((file) => fileInput(file)));
  else if (text.trim()) shell.openInputs([fileInput(new File([text], "Pasted text"))]);
});

addEventListener("popstate", () => shell.followUrl());
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  shell.alert(event.reason);
});

shell.followUrl();
