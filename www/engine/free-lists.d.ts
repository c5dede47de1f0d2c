// docs/runtimes/free-lists.md explains these fields. A shared report may lack any snapshot.

export interface PoolReport {
  name: string;
  address?: string;
  largest_bytes?: number;
  largest_is_lower_bound?: boolean;
  holes: number;
  free_bytes?: number;
  buckets: number[];
  buckets_are_estimates?: boolean;
}

export interface SnapshotReport {
  number: number;
  pools: PoolReport[];
}

export interface FreeListFields {
  free_lists?: SnapshotReport[];
}

/** Names one pool in every snapshot: see src/report/free_lists/readings.rs. */
export interface PoolKey {
  name: string;
  address?: string;
  twins_before: number;
}

/** One pool in one snapshot. */
export interface Reading {
  number: number;
  time_ms: number | null;
  reason: string | null;
  starts_collection: boolean;
  ends_collection: boolean;
  pool: PoolReport;
}

declare module "./types.js" {
  interface Calls {
    pool_readings: [PoolKey | null, Reading[]];
  }
}
