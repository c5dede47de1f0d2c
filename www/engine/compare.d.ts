// A comparison as the engine gives it. docs/compare.md describes the report's fields.


import type { Warning } from "./types.js";

export interface Values {
  baseline?: number;
  current?: number;
  difference?: number;
  change?: number;
}

export interface FigureChange extends Values {
  name: string;
  title: string;
  unit: Unit;
  reading?: "lower" | "higher" | "same" | "maybe-noise" | "too-few-pauses" | "not-comparable";
  samples?: string;
}

export interface SettingChange {
  name: string;
  baseline?: string;
  current?: string;
}

export interface Ranking {
  name: string;
  title: string;
  measure: string;
  unit: Unit;
  changes: (Values & { name: string })[];
  unlisted: number;
}

export interface Side {
  /** Absent when it was private. */
  name?: string;
  title: string;
  percentile_curve?: [number, number][];
  mmu_curve?: [number, number][];
}

export interface ComparisonReport {
  headline: string;
  warnings: string[];
  baseline: Side;
  current: Side;
  settings: SettingChange[];
  figures: FigureChange[];
  rankings: Ranking[];
  notes: string[];
}

export interface Shown {
  report: ComparisonReport;
  /** Empty when the comparison came in a link or a saved report. */
  baseline_runs: string[];
  baseline_run: number | null;
}

export type CompareCalls = {
  to_baseline: [undefined, string];
  set_baseline: [string | undefined, undefined];
  choose_baseline_run: [number, undefined];
  is_comparing: [undefined, boolean];
  comparison: [undefined, Shown | null];
};

export type CompareOverview = {
  /** Set by the page while it compares, to the warnings of the baseline's files. */
  baselineWarnings?: Warning[];
};

type Unit = "ms" | "bytes" | "rate" | "share" | "count";
