// Generated from the command's flags. See docs/development.md.

export const FLAGS = {
  "compare": [
    {
      "help": "Print every table on a terminal too",
      "name": "all",
      "repeats": false,
      "value": null
    },
    {
      "help": "Print one JSON object",
      "name": "json",
      "repeats": false,
      "value": null
    },
    {
      "help": "Which run of CURRENT, from 1 [default: the one with the most pauses]",
      "name": "run",
      "repeats": false,
      "value": "N"
    },
    {
      "help": "Which run of BASELINE [default: the one most like it]",
      "name": "baseline-run",
      "repeats": false,
      "value": "N"
    },
    {
      "help": "Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z",
      "name": "from",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "Keep the pauses that start before then",
      "name": "to",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "The clock time at which the process started, for a trace that has only uptime",
      "name": "start",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "Set these requests beside the pauses: a load tool's results or an access log; may repeat",
      "name": "requests",
      "repeats": true,
      "value": "FILE"
    },
    {
      "help": "From which duration a request is slow: 100ms [default: the 99th percentile]",
      "name": "slow",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "Which moment of a request its time marks",
      "name": "requests-stamp",
      "repeats": false,
      "value": "MOMENT"
    },
    {
      "help": "The unit of its duration",
      "name": "requests-unit",
      "repeats": false,
      "value": "UNIT"
    },
    {
      "help": "Move the requests' times, where their clock is off: 2h, -1.5s",
      "name": "requests-shift",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "The requests of BASELINE [default: those of --requests that fall in its time]",
      "name": "baseline-requests",
      "repeats": true,
      "value": "FILE"
    }
  ],
  "link": [
    {
      "help": "The address of a hosted gclens page, which the link opens in",
      "name": "base",
      "repeats": false,
      "value": "URL"
    },
    {
      "help": "Make a link of up to 30,000 characters in place of 2,000",
      "name": "detailed",
      "repeats": false,
      "value": null
    },
    {
      "help": "Share command lines, host names, file names and paths too",
      "name": "include-private",
      "repeats": false,
      "value": null
    },
    {
      "help": "Which run, from 1 [default: all, or where one is needed a fleet's worst or the first that has pauses]",
      "name": "run",
      "repeats": false,
      "value": "N"
    },
    {
      "help": "Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z",
      "name": "from",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "Keep the pauses that start before then",
      "name": "to",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "The clock time at which the process started, for a trace that has only uptime",
      "name": "start",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "The window lengths at which to give the MMU: milliseconds, or durations such as 2s",
      "name": "mmu",
      "repeats": true,
      "value": "MS,MS,..."
    },
    {
      "help": "Count allocation stalls toward the MMU",
      "name": "count-stalls",
      "repeats": false,
      "value": null
    },
    {
      "help": "Count safepoints that are not GC toward the MMU",
      "name": "count-safepoints",
      "repeats": false,
      "value": null
    },
    {
      "help": "The longest pause that you accept [default: the logged goal, or the runtime's usual one]",
      "name": "pause-goal",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "What the process may hold, such as its container's limit: 2GiB, 512m",
      "name": "limit",
      "repeats": false,
      "value": "SIZE"
    },
    {
      "help": "What the system says that the process holds",
      "name": "resident",
      "repeats": false,
      "value": "SIZE"
    },
    {
      "help": "What to call the report",
      "name": "title",
      "repeats": false,
      "value": "TEXT"
    },
    {
      "help": "Set these requests beside the pauses: a load tool's results or an access log; may repeat",
      "name": "requests",
      "repeats": true,
      "value": "FILE"
    },
    {
      "help": "From which duration a request is slow: 100ms [default: the 99th percentile]",
      "name": "slow",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "Which moment of a request its time marks",
      "name": "requests-stamp",
      "repeats": false,
      "value": "MOMENT"
    },
    {
      "help": "The unit of its duration",
      "name": "requests-unit",
      "repeats": false,
      "value": "UNIT"
    },
    {
      "help": "Move the requests' times, where their clock is off: 2h, -1.5s",
      "name": "requests-shift",
      "repeats": false,
      "value": "DURATION"
    }
  ],
  "report": [
    {
      "help": "Print the whole report on a terminal too, and not one screen of it",
      "name": "all",
      "repeats": false,
      "value": null
    },
    {
      "help": "Print one JSON object",
      "name": "json",
      "repeats": false,
      "value": null
    },
    {
      "help": "Take each file for another process, even if it looks like a rotated file",
      "name": "no-join",
      "repeats": false,
      "value": null
    },
    {
      "help": "Which run, from 1 [default: all, or where one is needed a fleet's worst or the first that has pauses]",
      "name": "run",
      "repeats": false,
      "value": "N"
    },
    {
      "help": "Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z",
      "name": "from",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "Keep the pauses that start before then",
      "name": "to",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "The clock time at which the process started, for a trace that has only uptime",
      "name": "start",
      "repeats": false,
      "value": "TIME"
    },
    {
      "help": "The window lengths at which to give the MMU: milliseconds, or durations such as 2s",
      "name": "mmu",
      "repeats": true,
      "value": "MS,MS,..."
    },
    {
      "help": "Count allocation stalls toward the MMU",
      "name": "count-stalls",
      "repeats": false,
      "value": null
    },
    {
      "help": "Count safepoints that are not GC toward the MMU",
      "name": "count-safepoints",
      "repeats": false,
      "value": null
    },
    {
      "help": "The longest pause that you accept [default: the logged goal, or the runtime's usual one]",
      "name": "pause-goal",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "What the process may hold, such as its container's limit: 2GiB, 512m",
      "name": "limit",
      "repeats": false,
      "value": "SIZE"
    },
    {
      "help": "What the system says that the process holds",
      "name": "resident",
      "repeats": false,
      "value": "SIZE"
    },
    {
      "help": "What to call the report",
      "name": "title",
      "repeats": false,
      "value": "TEXT"
    },
    {
      "help": "Set these requests beside the pauses: a load tool's results or an access log; may repeat",
      "name": "requests",
      "repeats": true,
      "value": "FILE"
    },
    {
      "help": "From which duration a request is slow: 100ms [default: the 99th percentile]",
      "name": "slow",
      "repeats": false,
      "value": "DURATION"
    },
    {
      "help": "Which moment of a request its time marks",
      "name": "requests-stamp",
      "repeats": false,
      "value": "MOMENT"
    },
    {
      "help": "The unit of its duration",
      "name": "requests-unit",
      "repeats": false,
      "value": "UNIT"
    },
    {
      "help": "Move the requests' times, where their clock is off: 2h, -1.5s",
      "name": "requests-shift",
      "repeats": false,
      "value": "DURATION"
    }
  ]
};
