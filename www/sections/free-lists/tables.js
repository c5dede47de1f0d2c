// The data behind the free-list charts, and a native allocator's totals.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Choice } from "./choice.js" */
/** @import { Pool, Pools } from "./pools.js" */
/** @import { PoolReport, Reading } from "../../engine/free-lists.js" */

import { card, cardHeading } from "../../ui/card.js";
import { bytes, count } from "../../ui/format.js";
import { createTable } from "../../widgets/table.js";
import { GAUGES } from "../arenas/usage.js";

/** The smallest size that each bucket counts. */
const FLOORS = Array.from({ length: 22 }, (_, bucket) => (bucket === 0 ? 0 : 512 * 2 ** bucket));

/** @type {Column<Reading>[]} */
const SNAPSHOT_COLUMNS = [
  { title: "Snapshot", unit: "count", value: (reading) => reading.number },
  { title: "Time", unit: "moment", value: (reading) => reading.time_ms },
  { title: "Reason", value: (reading) => reading.reason },
];

/**
 * @template Row
 * @param {(row: Row) => PoolReport} poolOf
 * @returns {Column<Row>[]}
 */
function poolColumns(poolOf) {
  /** @type {(row: Row, isBound: boolean) => number | undefined} */
  const largest = (row, isBound) =>
    Boolean(poolOf(row).largest_is_lower_bound) === isBound ? poolOf(row).largest_bytes : undefined;
  return [
    { title: "Holes", unit: "count", value: (row) => poolOf(row).holes },
    { title: "Free", unit: "bytes", value: (row) => poolOf(row).free_bytes },
    { title: "Largest", unit: "bytes", value: (row) => largest(row, false) },
    { title: "Largest, at least", unit: "bytes", value: (row) => largest(row, true) },
  ];
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => [PoolReport | undefined, number]} cellOf a pool and one of its buckets
 * @returns {Column<Row>}
 */
function bucketColumn(title, cellOf) {
  const value = (/** @type {Row} */ row) => {
    const [pool, bucket] = cellOf(row);
    return pool?.buckets[bucket];
  };
  const render = (/** @type {Row} */ row) =>
    cellOf(row)[0]?.buckets_are_estimates ? `≈ ${count(value(row) ?? 0)}` : undefined;
  return { title, unit: "count", value, render };
}

/** @param {Choice} choice */
export function histogramTable(choice) {
  /** @type {Record<string, PoolReport | undefined>} */
  let series = {};
  /** @type {Column<number>[]} */
  const columns = [
    { title: "From", unit: "bytes", value: (bucket) => FLOORS[bucket] },
    { title: "Below", unit: "bytes", value: (bucket) => FLOORS[bucket + 1] },
    ...["Before", "After", "The snapshot before", "Holes"].map((title) =>
      bucketColumn(title, (/** @type {number} */ bucket) => [series[title], bucket]),
    ),
  ];
  const table = createTable(choice.session, { name: "Holes by size", columns, limit: FLOORS.length });
  choice.onChange(() => {
    const [first, second] = choice.picked;
    const earlier = choice.readings.find(({ number }) => number + 1 === first?.number);
    series = second
      ? { Before: first.pool, After: second.pool }
      : { "The snapshot before": earlier?.pool, Holes: first?.pool };
    table.show(first ? [...FLOORS.keys()] : []);
  });
  return table.element;
}

/** @param {Choice} choice */
export function heatMapTable(choice) {
  /** @type {boolean[]} */
  let isFilled = [];
  choice.onChange(() => {
    isFilled = FLOORS.map((_, bucket) => choice.readings.some(({ pool }) => pool.buckets[bucket] > 0));
  });
  const columns = FLOORS.map((floor, bucket) =>
    bucketColumn(bucket === 0 ? "Under 1 KiB" : `From ${bytes(floor)}`, (/** @type {Reading} */ { pool }) => [
      isFilled[bucket] ? pool : undefined,
      bucket,
    ]),
  );
  return readingsTable(choice, "Holes over snapshots", columns);
}

/** @param {Choice} choice */
export function trendTable(choice) {
  const columns = poolColumns((/** @type {Reading} */ { pool }) => pool);
  return readingsTable(choice, "Largest hole", columns);
}

/**
 * @param {Choice} choice
 * @param {string} name
 * @param {Column<Reading>[]} columns
 */
function readingsTable(choice, name, columns) {
  /** @type {Reading[]} */
  let picked = [];
  const table = createTable(choice.session, {
    name,
    columns: [...SNAPSHOT_COLUMNS, ...columns],
    onSelect: ({ number }) => choice.pickSnapshot(number),
    isSelected: (reading) => picked.includes(reading),
  });
  choice.onChange(() => {
    picked = choice.picked;
    table.show(choice.readings);
  });
  return table.element;
}

/**
 * Every pool in the picked snapshot.
 * @param {Choice} choice
 * @param {Pools} pools
 */
export function createPoolsCard(choice, pools) {
  /** @type {Column<{ pool: Pool, report: PoolReport }>[]} */
  const columns = [
    { title: "Pool", value: ({ pool }) => pool.label },
    ...poolColumns((/** @type {{ report: PoolReport }} */ { report }) => report),
  ];
  const table = createTable(choice.session, {
    name: "Pools",
    columns,
    onSelect: ({ pool }) => choice.pickPool(pool),
    isSelected: ({ pool }) => pool === choice.pool,
  });
  const explanation = document.createTextNode("");
  choice.onChange(() => {
    const number = choice.picked.at(-1)?.number;
    explanation.data = number ? `In snapshot ${count(number)}. Click one to chart it.` : "";
    table.show(pools.in(choice.session.report.free_lists?.find((snapshot) => snapshot.number === number)));
  });
  return card(cardHeading({ title: "Pools", explanation }), table.element);
}

/** @param {Session} session */
export function createAllocatorTotals(session) {
  /** @type {Column<[string, number]>[]} */
  const columns = [
    { title: "Total", value: ([key]) => GAUGES[key]?.[0] ?? key },
    { title: "Size", unit: "bytes", value: ([, size]) => size },
    { title: "Meaning", value: ([key]) => GAUGES[key]?.[1] },
  ];
  const table = createTable(session, { name: "Allocator totals", columns });
  session.on("figures", () => table.show(Object.entries(session.report.allocator ?? {})));
  const explanation = "Of the whole process, at the last snapshot.";
  return [cardHeading({ title: "Allocator totals", explanation }), table.element];
}
