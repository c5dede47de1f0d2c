import type { TrackId } from "./types.js";

export type Severity = "note" | "warning" | "error";

export interface Finding {
  name: string;
  status: "fired" | "clear" | "cannot-tell";
  severity?: Severity;
  title: string;
  message: string;
  numbers?: { name: string; value: number }[];
  start_ms?: number;
  end_ms?: number;
  event?: { track: TrackId; index: number };
  line?: number;
  next_step?: string;
  needs?: string;
  folded_under?: string;
}

export interface Floor {
  at_ms: number;
  bytes: number;
}

export interface Leak {
  basis: string;
  includes_garbage?: boolean;
  floor_count: number;
  floors: Floor[];
  median_floor_bytes: number;
  warm_up_end_ms?: number;
  limit_bytes?: number;
  trend?: {
    start_ms: number;
    end_ms: number;
    start_bytes: number;
    end_bytes: number;
    bytes_per_hour: number;
    low_bytes_per_hour: number;
    high_bytes_per_hour: number;
    time_to_limit_ms?: number;
  };
}

export interface VerdictFields {
  findings?: Finding[];
  pause_goal_ms?: number;
  leak?: Leak;
}
