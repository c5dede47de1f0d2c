// What a section of the report gives the page.

/** @import { RunView } from "../engine/types.js" */

/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Section
 * @property {string} id what the URL calls it
 * @property {string} title in the list of sections
 * @property {(whole: RunView, session: Session) => unknown} applies truthy when the run has it
 * @property {(session: Session) => HTMLElement} create it follows the session's events from then on
 */

/**
 * What a section may ask of the page around it.
 * @typedef {{ main: HTMLElement, alert(error: unknown): void, clearAlert(): void }} Frame
 */

export {};
