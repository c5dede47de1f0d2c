// Generated from the command's flags. See docs/development.md.

import type { Input } from "./index.js";

export interface Options {
  /** Take each file for another process, even if it looks like a rotated file */
  noJoin?: boolean;
  /** Which run, from 1 [default: all, or where one is needed a fleet's worst or the first that has pauses] */
  run?: number;
  /** Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z */
  from?: number | string;
  /** Keep the pauses that start before then */
  to?: number | string;
  /** The clock time at which the process started, for a trace that has only uptime */
  start?: number | string;
  /** The window lengths at which to give the MMU: milliseconds, or durations such as 2s */
  mmu?: ReadonlyArray<number | string>;
  /** Count allocation stalls toward the MMU */
  countStalls?: boolean;
  /** Count safepoints that are not GC toward the MMU */
  countSafepoints?: boolean;
  /** The longest pause that you accept [default: the logged goal, or the runtime's usual one] */
  pauseGoal?: number | string;
  /** What the process may hold, such as its container's limit: 2GiB, 512m */
  limit?: number | string;
  /** What the system says that the process holds */
  resident?: number | string;
  /** What to call the report */
  title?: string;
  /** Set these requests beside the pauses: a load tool's results or an access log; may repeat */
  requests?: readonly Input[];
  /** From which duration a request is slow: 100ms [default: the 99th percentile] */
  slow?: number | string;
  /** Which moment of a request its time marks */
  requestsStamp?: "start" | "end";
  /** The unit of its duration */
  requestsUnit?: "s" | "ms" | "us" | "ns";
  /** Move the requests' times, where their clock is off: 2h, -1.5s */
  requestsShift?: number | string;
}

export interface LinkOptions {
  /** The address of a hosted gclens page, which the link opens in */
  base?: string;
  /** Make a link of up to 30,000 characters in place of 2,000 */
  detailed?: boolean;
  /** Share command lines, host names, file names and paths too */
  includePrivate?: boolean;
  /** Which run, from 1 [default: all, or where one is needed a fleet's worst or the first that has pauses] */
  run?: number;
  /** Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z */
  from?: number | string;
  /** Keep the pauses that start before then */
  to?: number | string;
  /** The clock time at which the process started, for a trace that has only uptime */
  start?: number | string;
  /** The window lengths at which to give the MMU: milliseconds, or durations such as 2s */
  mmu?: ReadonlyArray<number | string>;
  /** Count allocation stalls toward the MMU */
  countStalls?: boolean;
  /** Count safepoints that are not GC toward the MMU */
  countSafepoints?: boolean;
  /** The longest pause that you accept [default: the logged goal, or the runtime's usual one] */
  pauseGoal?: number | string;
  /** What the process may hold, such as its container's limit: 2GiB, 512m */
  limit?: number | string;
  /** What the system says that the process holds */
  resident?: number | string;
  /** What to call the report */
  title?: string;
  /** Set these requests beside the pauses: a load tool's results or an access log; may repeat */
  requests?: readonly Input[];
  /** From which duration a request is slow: 100ms [default: the 99th percentile] */
  slow?: number | string;
  /** Which moment of a request its time marks */
  requestsStamp?: "start" | "end";
  /** The unit of its duration */
  requestsUnit?: "s" | "ms" | "us" | "ns";
  /** Move the requests' times, where their clock is off: 2h, -1.5s */
  requestsShift?: number | string;
}

export interface CompareOptions {
  /** Which run of CURRENT, from 1 [default: the one with the most pauses] */
  run?: number;
  /** Which run of BASELINE [default: the one most like it] */
  baselineRun?: number;
  /** Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z */
  from?: number | string;
  /** Keep the pauses that start before then */
  to?: number | string;
  /** The clock time at which the process started, for a trace that has only uptime */
  start?: number | string;
  /** Set these requests beside the pauses: a load tool's results or an access log; may repeat */
  requests?: readonly Input[];
  /** From which duration a request is slow: 100ms [default: the 99th percentile] */
  slow?: number | string;
  /** Which moment of a request its time marks */
  requestsStamp?: "start" | "end";
  /** The unit of its duration */
  requestsUnit?: "s" | "ms" | "us" | "ns";
  /** Move the requests' times, where their clock is off: 2h, -1.5s */
  requestsShift?: number | string;
  /** The requests of BASELINE [default: those of --requests that fall in its time] */
  baselineRequests?: readonly Input[];
}
