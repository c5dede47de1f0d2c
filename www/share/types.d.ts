export type ShareCalls = {};

export interface ShareOverview {
  /** Present when the report kept only some rows. */
  reduced?: unknown;
}
