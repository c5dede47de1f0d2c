// Tells a run's pools apart, though their names can repeat.

/** @import { PoolKey, PoolReport, SnapshotReport } from "../../engine/free-lists.js" */

/** @typedef {{ key: PoolKey, label: string, mostHoles: number }} Pool */

export class Pools {
  /** In order of first appearance. @type {Map<string, Pool>} */
  #known = new Map();
  /** The names that some snapshot has twice. @type {Set<string>} */
  #repeated = new Set();

  /** @param {SnapshotReport[]} snapshots */
  constructor(snapshots) {
    for (const { pools } of snapshots) {
      const seen = new Set();
      for (const { name } of pools) (seen.has(name) ? this.#repeated : seen).add(name);
    }
    for (const { pool, report } of snapshots.flatMap((snapshot) => this.in(snapshot))) {
      pool.mostHoles = Math.max(pool.mostHoles, report.holes);
    }
    this.all = [...this.#known.values()];
    /** The one that had the most holes, which is where fragmentation shows. @type {Pool | undefined} */
    this.busiest = this.all.toSorted((a, b) => b.mostHoles - a.mostHoles)[0];
  }

  /**
   * @param {SnapshotReport | undefined} snapshot
   * @returns {{ pool: Pool, report: PoolReport }[]}
   */
  in(snapshot) {
    /** @type {Map<string, number>} */
    const twins = new Map();
    return (snapshot?.pools ?? []).map((report) => {
      const { name } = report;
      const address = this.#repeated.has(name) ? report.address : undefined;
      const family = JSON.stringify([name, address]);
      const twins_before = twins.get(family) ?? 0;
      twins.set(family, twins_before + 1);
      const label = [name, address, twins_before > 0 && `(${twins_before + 1})`].filter(Boolean).join(" ");
      const id = family + twins_before;
      const pool = this.#known.get(id) ?? { key: { name, address, twins_before }, label, mostHoles: 0 };
      this.#known.set(id, pool);
      return { pool, report };
    });
  }
}
