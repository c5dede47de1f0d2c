// What the engine sends and takes. docs/report.md explains the report's fields.

import type { AllocationCalls, AllocationFields } from "./allocations.js";
import type { ArenaFields } from "./arenas.js";
import type { CompareCalls, CompareOverview } from "./compare.js";
import type { FootprintCalls, FootprintFields } from "./footprint.js";
import type { FreeListFields } from "./free-lists.js";
import type { NativeFields } from "./native.js";
import type { ShareCalls, ShareOverview } from "./share.js";
import type { VerdictFields } from "./verdict.js";

/** From one moment or length to another, in milliseconds. */
export type Span = [number, number];
export type TrackId = "pauses" | "concurrent" | "heap" | "stalls" | "safepoints" | "notices";
export type EventRef = [TrackId, number];

/** A file, or the address of one. */
export interface Input {
  name: string;
  size?: number;
  blob?: Blob;
  url?: string;
  /** The dropped folder that it was found in. There, a file that is no trace is no mistake. */
  folder?: string;
}

export interface Progress {
  name: string;
  bytes: number;
  total?: number;
}

export interface FormatEntry {
  runtime: string;
  title: string;
  recording: string;
}

export interface FileSummary {
  name: string;
  format?: string;
  lines: number;
  understood_lines: number;
}

export interface Warning {
  file: string;
  line?: number;
  message: string;
  count: number;
}

export interface Overview extends ShareOverview, CompareOverview {
  files: FileSummary[];
  warnings: Warning[];
  default_run: number;
  runs: {
    title: string;
    format: string;
    file: string | null;
    listed_pauses: number;
    duration_ms: number | null;
  }[];
}

export interface ReportOptions {
  selection: {
    from_ms?: number;
    to_ms?: number;
    hidden_kinds: string[];
    hidden_causes: string[];
    count_stalls: boolean;
    count_safepoints: boolean;
  };
  pause_goal_ms?: number;
  limit_bytes?: number;
  resident_bytes?: number;
}

export interface TimeReport {
  start_ms: number;
  end_ms: number;
  running_ms: number;
  wall_zero_ms?: number;
  utc_offset_minutes?: number;
}

export interface PauseStats {
  count?: number;
  total_ms: number;
  share?: number;
  mean_ms?: number;
  p50_ms?: number;
  p90_ms?: number;
  p99_ms?: number;
  p999_ms?: number;
  max_ms?: number;
}

export type NamedStats = PauseStats & { name: string };

export interface HistogramBin {
  from_ms: number;
  to_ms: number;
  count: number;
}

export interface EventReport {
  index: number;
  start_ms?: number;
  duration_ms: number;
  kind: string;
  cause?: string;
  remarks?: string[];
  before_bytes?: number;
  after_bytes?: number;
  capacity_bytes?: number;
  line?: number;
}

export interface MmuPoint {
  window_ms: number;
  utilization?: number;
  start_ms?: number;
}

export interface PhaseReport {
  name: string;
  depth: number;
  total_ms?: number;
  self_ms?: number;
  count?: number;
  outside_pauses?: boolean;
}

export interface CycleReport {
  index: number;
  start_ms?: number;
  end_ms?: number;
  reason?: string;
  first_pause?: number;
  slices?: number;
  total_ms: number;
  max_pause_ms?: number;
  mmu_20ms?: number;
  mmu_50ms?: number;
  reported_mmu_20ms?: number;
  reported_mmu_50ms?: number;
  mark_ms?: number;
  sweep_ms?: number;
  mark_roots_ms?: number;
  mark_gray_ms?: number;
  scc_total_ms?: number;
  scc_max_ms?: number;
  all_zones?: boolean;
  zones_collected?: number;
  zones?: number;
  nonincremental_reason?: string;
  resets?: number;
  minor_gcs?: number;
  chunks_added?: number;
  chunks_removed?: number;
  heap_before_bytes?: number;
  heap_after_bytes?: number;
  partial?: boolean;
}

export type Topic =
  | "pauses"
  | "mmu"
  | "heap"
  | "phases"
  | "cycles"
  | "arenas"
  | "free_lists"
  | "native"
  | "allocations"
  | "run";

export interface RunReport
  extends VerdictFields,
    FootprintFields,
    ArenaFields,
    FreeListFields,
    NativeFields,
    AllocationFields {
  format: string;
  runtime: string;
  collector?: string;
  label?: string;
  time?: TimeReport;
  pauses?: PauseStats;
  pauses_by_kind?: NamedStats[];
  pauses_by_cause?: NamedStats[];
  pause_histogram?: HistogramBin[];
  longest_pauses?: EventReport[];
  stalls?: PauseStats;
  safepoints?: PauseStats;
  mmu?: MmuPoint[];
  mmu_curve?: MmuPoint[];
  cycles?: CycleReport[];
  phases?: PhaseReport[];
  heap?: {
    peak_used_bytes: number;
    last_used_bytes?: number;
    peak_committed_bytes?: number;
    max_bytes?: number;
    allocation_bytes_per_s?: number;
    promotion_bytes_per_s?: number;
  };
  settings?: { name: string; value: string; private: boolean }[];
  notes?: { topic: Topic; text: string }[];
}

/** A colour by its role in the theme. */
export type Swatch = { series: number } | "danger" | "rest";

export interface Colored {
  name: string;
  swatch: Swatch;
}

export interface RunView {
  report: RunReport;
  kinds: Colored[];
  phases: Colored[];
  lanes: { lane: string; title: string; by_default: boolean }[];
  /** All that the timeline can show: milliseconds, or pause numbers when there is no clock. */
  extent: Span;
  /** How many pauses the engine holds a row for. */
  listed_pauses: number;
}

export interface DetailPhase {
  name: string;
  depth: number;
  duration_ms?: number | null;
  median_ms?: number | null;
}

export interface SpaceDetail {
  name: string;
  before_bytes?: number | null;
  after_bytes?: number | null;
  capacity_bytes?: number | null;
}

export interface EventDetail extends EventReport {
  median_ms?: number | null;
  median_of: number;
  spaces: SpaceDetail[];
  sizes_are_of_collection: boolean;
  measures: { name: string; value: number; unit: "ms" | "bytes" | "count" | "share" }[];
  phases: DetailPhase[];
  cycle?: number | null;
}

export interface MomentReport {
  worst: EventReport | null;
  worst_safepoint: EventReport | null;
  sentence: string;
}

export interface PauseQuery {
  sort?: string;
  descending?: boolean;
  durations_ms?: Span;
  cycle?: number;
}

/** Colours are 0xRRGGBB. */
export type Theme = Record<string, number | number[]>;

/** One key, the chart's name, with its options: see `Chart` in src/chart/mod.rs. */
export type ChartSpec = Record<string, object>;

export interface ChartRequest {
  chart: ChartSpec;
  style: { width: number; theme: Theme; local_zero_ms?: number; toggled: string[] };
}

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface LegendEntry {
  name: string;
  color: number;
  shown: boolean;
  is_pause_kind: boolean;
}

export interface TimeScale {
  left: number;
  right: number;
  from: number;
  to: number;
}

export interface Drawn {
  legend: LegendEntry[];
  time_scale: TimeScale | null;
  height: number;
}

/** What a click selects. Exactly one is present. */
export interface Target {
  event?: { track: TrackId; index: number };
  durations?: { from_ms: number; to_ms: number };
  window?: { window_ms: number };
  /** Whatever the chart numbers: a snapshot, a bar, a frame. */
  item?: number;
}

export interface Tip {
  title: string;
  color: number | null;
  rows: [string, string][];
  lines: string[];
  mark: Rect | null;
  moment_ms: number | null;
  target: Target | null;
}

/** A window length with what 99.9%, 99% and 95% of such windows reach. */
export type Percentiles = [number, [number, number, number]];

/** Each method of the worker, with its argument and its result. */
export interface Calls extends ShareCalls, CompareCalls, AllocationCalls, FootprintCalls {
  formats: [undefined, FormatEntry[]];
  load: [Input[], Overview];
  select: [{ run: number; start?: string; options: ReportOptions }, RunView];
  draw: [ChartRequest & { pixelRatio: number }, Drawn & { bitmap: ImageBitmap }];
  tip: [ChartRequest & { pointer: [number, number] }, Tip | null];
  svg: [ChartRequest & { title: string }, string];
  resolve_time: [{ text: string; utc_offset_minutes?: number }, Span];
  check_start: [string, undefined];
  moment: [Span, MomentReport];
  event: [EventRef, EventDetail | null];
  excerpt: [EventRef, { file: string; lines: [number, string][] } | null];
  worst_windows: [number, { start_ms: number; utilization: number }[]];
  utilization_percentiles: [Float64Array, Percentiles[]];
  pause_rows: [{ query: PauseQuery; first: number; count: number }, [number, EventReport[]]];
  pause_csv: [{ query: PauseQuery; first: number; count: number }, string];
  csv: [(string | number | null)[][], string];
  report_json: [undefined, string];
}
