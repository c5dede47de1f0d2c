// What a section of the report gives the page.

/** @import { RunView, Topic } from "../engine/types.js" */

/** @import { Input } from "../engine/calls.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Section
 * @property {string} id what the URL calls it
 * @property {string} [title] in the list of sections, unless it stays out of that
 * @property {(whole: RunView, session: Session) => unknown} applies truthy when the run has it
 * @property {Topic} [topic] what it shows, where a range may be unable to cut that
 * @property {(session: Session) => HTMLElement} create it follows the session's events from then on
 */

/**
 * What a section may ask of the page around it.
 * @typedef {object} Frame
 * @property {(inputs?: Input[]) => unknown} compareWith these files as the baseline, or none
 * @property {(run: number, baseline: number) => unknown} compareRuns both of the open trace
 * @property {(apart: boolean) => unknown} keepFilesApart
 */

export {};
