// docs/runtimes/arenas.md explains these fields. A shared report may lack any of them.

export type ListName = "all" | "live" | "at_peak";
export type Statistic = "total" | "max" | "average";

/** By counter, such as `allocated_bytes`. */
export type Counters = Partial<Record<string, number>>;

export type ArenaReport = { name: string; count: number } & Partial<Record<Statistic, Counters>>;

export interface Usage {
  axis: "time_ms" | "snapshot";
  series: Record<string, [number, number][]>;
}

export interface PageAllocator {
  name: string;
  current_bytes: number;
  peak_bytes: number;
  allocated_segment_count: number;
  allocated_segment_bytes: number;
  released_segment_count: number;
  released_segment_bytes: number;
  requested_bytes: number;
  released_bytes: number;
  decommitted_bytes: number;
  recommitted_bytes: number;
}

export interface ArenaFields {
  arenas?: Partial<Record<ListName, ArenaReport[]>> & { covers_whole_run?: boolean; usage?: Usage };
  arena_totals?: Counters;
  page_allocators?: PageAllocator[];
  recycler?: Counters;
  allocator?: Record<string, number>;
}

export interface Sizes {
  name: string;
  count: number;
  allocated_bytes: number | null;
  request_bytes: number | null;
  alignment_bytes: number | null;
  reuse_bytes: number | null;
}

export interface Thread {
  run: number;
  total: Sizes;
  largest: Sizes[];
}

declare module "./types.js" {
  interface Calls {
    arena_threads: [[ListName, Statistic], Thread[]];
  }
}
