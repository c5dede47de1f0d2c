// Reading a baseline. It gets an engine of its own, which is stopped once it has given its profile,
// so the open trace is never at risk and the two are not held in memory for long.

/** @import { Session } from "../../app/session.js" */
/** @import { Frame } from "../../app/section.js" */
/** @import { Input } from "../../engine/calls.js" */

import { createProgress } from "../../app/progress.js";
import { fileInput } from "../../app/sources.js";
import { Engine, Stopped } from "../../engine/engine.js";
import { el } from "../../ui/dom.js";

/** The engine that is reading a baseline. @type {Engine | undefined} */
let reading;

/**
 * Before a session's first figures: reads its source's baseline, or finds the comparison that came
 * with a shared report.
 * @param {Session} session
 */
export async function prepareComparison(session) {
  reading?.stop();
  const { engine, overview, source } = session;
  if (source.baseline) await readBaseline(session, source.baseline, engine.onProgress);
  else if (overview.has_comparison) session.baselineWarnings = [];
}

/**
 * @param {Frame} shell
 * @param {Session} session
 */
export function chooseBaseline(shell, session) {
  const picker = el("input", { type: "file", multiple: true });
  picker.onchange = () => {
    const inputs = [...(picker.files ?? [])].map((file) => fileInput(file));
    if (inputs.length > 0) compareWith(shell, session, inputs);
  };
  picker.click();
}

/** @param {Session} session */
export async function removeBaseline(session) {
  await session.engine.call("set_baseline", null);
  session.source.baseline = session.baselineWarnings = undefined;
  session.emit("view", "replace");
  await session.rebuild();
}

/**
 * @param {Frame} shell
 * @param {Session} session
 * @param {Input[]} inputs
 */
async function compareWith(shell, session, inputs) {
  const progress = createProgress(() => reading?.stop());
  shell.clearAlert();
  shell.main.append(progress.element);
  progress.start(inputs[0].name);
  try {
    await readBaseline(session, inputs, progress.show);
    await session.rebuild();
    await session.goToSection("compare");
  } catch (error) {
    if (error instanceof Stopped) return;
    shell.alert(`The baseline could not be opened.\n${error instanceof Error ? error.message : error}`);
  } finally {
    progress.element.remove();
  }
}

/**
 * @param {Session} session
 * @param {Input[]} inputs
 * @param {Engine["onProgress"]} onProgress
 */
async function readBaseline(session, inputs, onProgress) {
  reading?.stop();
  const engine = Engine.take();
  reading = engine;
  engine.onProgress = onProgress;
  try {
    const { warnings } = await engine.call("load", inputs);
    await session.engine.call("set_baseline", await engine.call("to_baseline", null));
    session.source.baseline = inputs;
    session.baselineWarnings = warnings;
  } finally {
    engine.stop();
  }
}
