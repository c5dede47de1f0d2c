import type { ReportOptions } from "./types.js";

/** What to share, and in which form. */
export interface Wish {
  run: number;
  options: ReportOptions;
  view: string;
  include_private: boolean;
  /** Empty for a link with no address. */
  base?: string;
  detailed?: boolean;
  blank?: string;
}

export interface Link {
  url: string;
  is_whole: boolean;
  /** Such as "20 of 1,400 pauses". */
  left_out: string[];
}

export type ShareCalls = {
  link: [Wish, Link];
  markdown: [Wish, string];
  add_site_files: [[string, ArrayBuffer][], undefined];
  /** The page, or the paths of the files that it still needs. */
  blank_page: [undefined, string | string[]];
  saved_page: [Wish, Uint8Array<ArrayBuffer>];
};

export interface ShareOverview {
  /** The view parameters that came with a link or a saved report. */
  view?: string | null;
  /** For each run, when the report kept only some rows. */
  reduced?:
    | {
        left_out: string[];
        selection: {
          from_ms: number | null;
          to_ms: number | null;
          hidden_kinds: string[];
          hidden_causes: string[];
        };
      }[]
    | null;
}
