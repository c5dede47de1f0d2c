import type { CompareOptions, LinkOptions, Options } from "./options.js";
import type { Annotation, ComparisonReport, FileSummary, RunReport, Warning } from "./types.js";

export type { CompareOptions, ComparisonReport as Comparison, LinkOptions, Options, RunReport as Run };

/** A trace, an archive of traces, a link or a saved report. */
export interface Input {
  /** It appears in messages, and never decides the format. */
  name: string;
  /** A string is the text itself. A `Blob` or a stream is never held whole. */
  data: Uint8Array | ArrayBuffer | string | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** Times are milliseconds and sizes bytes. What the trace does not carry is absent. */
export interface Report {
  version: number;
  title?: string;
  warnings: Warning[];
  files: FileSummary[];
  runs: RunReport[];
  /** Only a link or a saved report brings these two. */
  notes?: Annotation[];
  comparison?: ComparisonReport;
}

/** What a call rejects with. Where an input is at fault, it says which and, if it can, where. */
export interface InputError extends Error {
  file?: string;
  line?: number;
}

/** The object that `gclens report --json` prints. */
export function analyze(files: readonly Input[], options?: Options): Promise<Report>;

/** The object that `gclens compare --json` prints. */
export function compare(
  baseline: readonly Input[],
  current: readonly Input[],
  options?: CompareOptions,
): Promise<ComparisonReport>;

/** The link that `gclens link` prints. It carries the report. */
export function link(files: readonly Input[], options?: LinkOptions): Promise<string>;

/** The SVG that `gclens report --svg` saves, of a chart such as `timeline`, `mmu` or `leak`. */
export function chart(files: readonly Input[], name: string, options?: Options): Promise<string>;
