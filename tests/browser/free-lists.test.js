import assert from "node:assert/strict";
import { test } from "node:test";
import { assertDrawn, fixture, pointOn, stat, tableRows, textFile, tooltipAt, useSite } from "./support.js";

const site = useSite();
const MARKUP = '<img src=x onerror="alert(1)">';

function stream(snapshots) {
  const events = [{ gclens: 1 }, ...snapshots.map((snapshot) => ({ ev: "free_list", ...snapshot }))];
  return textFile("free-lists.jsonl", events.map((event) => `${JSON.stringify(event)}\n`).join(""));
}

const showTable = (page) =>
  page.locator("#free-lists").getByRole("button", { name: "Table" }).first().click();
const caption = (page, text) => page.locator("#free-lists output", { hasText: text }).waitFor();

test("the sample opens on its last collection and its most fragmented pool", async () => {
  const page = await site.withSample("free-lists");
  for (const chart of ["free-lists", "free-list-heat-map", "largest-hole"]) await assertDrawn(page, chart);
  assert.equal(await stat(page, "free_lists.31.pools.2.holes"), 1999);
  await caption(page, "Snapshots 31 and 32");
  assert.match(
    await tooltipAt(page, "free-lists", 0.07, 0.5),
    /under 1 KiB\s+Before the collection\s+54\s+After the collection\s+592/,
  );
  await page.getByRole("button", { name: "Earlier snapshot" }).click();
  await caption(page, "Snapshots 29 and 30");
  await page.mouse.click(...(await pointOn(page, "free-list-heat-map", 0.12, 0.5)));
  await caption(page, "Snapshots 1 and 2");
});

test("pools of one name are told apart, and markup stays text", async () => {
  const pools = (first, second) => [
    { name: MARKUP, address: "A0", holes: first },
    { name: MARKUP, address: "B0", holes: second },
  ];
  const page = await site.withFiles(
    stream([
      { reason: "GC start", pools: pools([8], [1024]) },
      { reason: `GC end ${MARKUP}`, pools: pools([8, 16, 32], [2047, 2048]) },
    ]),
  );
  await showTable(page);
  const counts = async () => (await tableRows(page, "Holes by size")).map((row) => row.slice(1).join(" to "));
  assert.deepEqual(await counts(), ["1 to 3"]);
  await page.getByRole("combobox", { name: "Pool" }).selectOption(`${MARKUP} B0`);
  await page.locator("tr.is-selected", { hasText: "B0" }).waitFor();
  assert.deepEqual(await counts(), ["0 to 1", "1 to 1"]);
  await caption(page, MARKUP);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("among thousands of snapshots the heat map keeps the one that stands out", async () => {
  const holes = (number) => (number === 1500 ? Array(9).fill(8) : [8]);
  const snapshots = Array.from({ length: 3000 }, (_, index) => ({
    reason: "tick",
    pools: [{ name: "cells", holes: holes(index + 1) }],
  }));
  const page = await site.withFiles(stream(snapshots));
  const { width } = await page.locator("[data-chart=free-list-heat-map]").boundingBox();
  // The plot's margins are 66 and 28 pixels.
  const middle = (66 + (width - 94) / 2) / width;
  assert.match(await tooltipAt(page, "free-list-heat-map", middle, 0.8), /Snapshot 1,500.*Holes\s+9/s);
  await page.mouse.click(...(await pointOn(page, "free-list-heat-map", middle, 0.8)));
  await caption(page, "Snapshot 1,500");
});

test("one snapshot has no picker, heat map or trend, and estimates say so", async () => {
  const page = await site.withFiles(fixture("malloc/glibc236-threads.xml"));
  await assertDrawn(page, "free-lists");
  assert.equal(await page.locator("#free-lists [data-chart]").count(), 1);
  assert.equal(await page.getByRole("slider").count(), 0);
  assert.match(await tooltipAt(page, "free-lists", 0.07, 0.5), /≈/);
  const totals = await tableRows(page, "Allocator totals");
  assert.deepEqual(
    totals.map(([name]) => name),
    ["from the system", "free", "mapped singly"],
  );
});

test("a largest hole that OpenJ9 cut to 32 bits is a lower bound", async () => {
  const page = await site.withFiles(fixture("openj9-freelist/past-4gib.txt"));
  assert.match(await page.locator(".pool-summary").innerText(), /at least 2 GiB → at least 1 GiB/);
});
