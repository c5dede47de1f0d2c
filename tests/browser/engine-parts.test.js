// A missing function traps, but missing data would only read as zeros.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { goOnWith, PART_NAMES, PARTS } from "../../www/engine/parts.js";
import { engineInNode, moduleOf } from "./engine-in-node.js";
import { fixture, GCLENS } from "./support.js";

const COLORS = ["accent", "background", "danger", "grid", "muted", "occupancy", "rest", "text"];
const THEME = {
  ...Object.fromEntries(COLORS.map((name, at) => [name, at])),
  series: [8, 9],
  phases: [10, 11],
};
const STYLE = { width: 900, theme: THEME };
const CHARTS = [{ timeline: {} }, { "pause-histogram": {} }, { mmu: {} }];

/** All that the engine says of the first run, once `load` has given it a trace. */
async function answers(parts, load, charts) {
  const session = new (await engineInNode(parts)).Session();
  const ask = (method, argument) => session.answer({ [method]: argument });
  return [
    load(session, ask),
    ask("select", { run: 0, view: {} }),
    ...charts.map((chart) => ask("svg", [{ chart, style: STYLE }, "title"])),
  ];
}

const asFile = (path) => (session, ask) => {
  ask("begin_file", "trace");
  session.push(readFileSync(path));
  return ask("finish", null);
};

const asLink = (path) => (_, ask) =>
  ask("open_link", [
    "link",
    String(spawnSync(GCLENS, ["link", "--base", "https://example.com/", path]).stdout),
  ]);

const withNeeds = (part) => [...PARTS[part], part];

for (const [parts, way, name, charts] of [
  [["link"], asLink, "findings/jdk17-g1-shop.log.gz", CHARTS],
  [["link", "analysis"], asLink, "hotspot/jdk17-g1-basic.log", CHARTS],
  [["link", "analysis", "memory"], asLink, "dhat/valgrind-small.json", []],
  [withNeeds("log"), asFile, "findings/jdk21-g1-leak.log.gz", CHARTS],
  [withNeeds("log"), asFile, "findings/jdk8-cms-leak.log.gz", CHARTS],
  [withNeeds("formats"), asFile, "findings/node20-leak.log.gz", CHARTS],
  [withNeeds("formats"), asFile, "nmt/jdk8-parallel-detail.txt", []],
  [withNeeds("binary"), asFile, "jfr/jdk17-g1-default.jfr.gz", CHARTS],
]) {
  test(`${parts.join(", ")}: the same answers on ${name} as the whole engine`, async () => {
    const load = way(fixture(name));
    assert.deepEqual(await answers(parts, load, charts), await answers(PART_NAMES, load, charts));
  });
}

/** What it shares of a trace, perhaps after it has gone on with `later` parts. */
async function shared(parts, load, later) {
  const glue = await engineInNode(parts);
  const session = new glue.Session();
  const ask = (method, argument) => session.answer({ [method]: argument });
  load(session, ask);
  ask("select", { run: 0, view: {} });
  if (later) goOnWith(glue, await glue(), await moduleOf(later, true));
  const request = { view: {}, include_private: false, base: "https://example.com/" };
  return [ask("markdown", request), ask("report_json", {}), ask("select", { run: 0, view: {} })];
}

for (const [parts, way, name] of [
  [withNeeds("log"), asFile, "findings/jdk21-g1-leak.log.gz"],
  [["link", "analysis"], asLink, "hotspot/jdk17-g1-basic.log"],
]) {
  test(`${parts.join(", ")}: takes up a part, keeps ${name}, and shares as the whole engine`, async () => {
    const load = way(fixture(name));
    await assert.rejects(shared(parts, load), WebAssembly.RuntimeError);
    assert.deepEqual(await shared(parts, load, [...parts, "share"]), await shared(PART_NAMES, load));
  });
}
