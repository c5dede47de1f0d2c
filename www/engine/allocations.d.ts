// docs/runtimes/allocations.md explains the fields.

export type Measure =
  | "live_bytes"
  | "live_count"
  | "peak_bytes"
  | "total_bytes"
  | "total_count"
  | "live_waste_bytes"
  | "total_waste_bytes";

export type Amounts = Partial<Record<Measure, number>>;

export interface Site extends Amounts {
  name: string;
  tag?: string;
  stack: string[];
}

export interface Category extends Amounts {
  name: string;
  sites: Site[];
}

export interface Package extends Amounts {
  name: string;
  categories?: Category[];
}

export interface BlockSize extends Amounts {
  from_bytes: number;
}

export interface WriteAfterFree {
  address: string;
  count: number;
  block_bytes?: number;
  at_ms?: number;
  allocated_by: string[];
  freed_by: string[];
}

export interface Allocations extends Amounts {
  accuracy?: "rounded" | "sampled" | "lower_bound";
  site_count?: number;
  packages?: Package[];
  sites?: Site[];
  sizes?: BlockSize[];
  live_over_time?: { at_ms: number; live_bytes: number }[];
  write_after_free_count?: number;
  writes_after_free?: WriteAfterFree[];
  overruns?: { allocated_by: string[] }[];
}

export interface AllocationFields {
  allocations?: Allocations;
}

export interface FlameOptions {
  measure: Measure;
  /** The number of a stack; 0 is the whole tree. */
  zoom: number;
  search: string;
}

export interface FrameRow {
  stack: number;
  name: string;
  value: number;
  share: number;
}

/** See src/chart/allocations/focus.rs. */
export interface Focus {
  frame: FrameRow;
  caller: number | null;
  previous: number | null;
  next: number | null;
  deepest: number | null;
  callees: FrameRow[];
  matched: [value: number, share: number] | null;
  covered_share: number | null;
  is_from_report: boolean;
}

export interface AllocationCalls {
  flame_focus: [FlameOptions, Focus | null];
}
