import assert from "node:assert/strict";
import { test } from "node:test";
import { assertDrawn, fixture, pointOn, stat, tableRows, textFile, tooltipAt, useSite } from "./support.js";

const site = useSite();
const MIB = 1 << 20;
const MARKUP = "<img src=x onerror=alert(1)>";

/** A file of 100 MiB that has a gap from 40 to 60 MiB, and in its first snapshot only the first range. */
function twoRanges() {
  const range = { ev: "file_alloc", id: 1, size: 40 * MIB };
  const events = [
    { gclens: 1 },
    { ev: "file_open", id: 1, name: MARKUP },
    { ...range, offset: 0, tag: "Heap", stack: ["reserve", "main"] },
    { ev: "native_snapshot" },
    { ...range, offset: 60 * MIB, tag: MARKUP, stack: [MARKUP, "grow"] },
    { ev: "native_snapshot" },
  ];
  return textFile("file.jsonl", events.map((event) => `${JSON.stringify(event)}\n`).join(""));
}

test("a series shows what grew, and a click picks a snapshot", async () => {
  const page = await site.withSample("native");
  for (const chart of ["native", "native-growth", "native-committed", "native-reserved"]) {
    await assertDrawn(page, chart);
  }
  assert.equal(await stat(page, "native_growth.0.growth_bytes"), 40 * MIB);
  assert.match(await tooltipAt(page, "native-growth", 0.5, 0.05), /^Other\s+Grew by\s+40 MiB/);
  assert.match(await tooltipAt(page, "native-reserved", 0.5, 0.05), /^Class\s+Reserved\s+1 GiB/);
  assert.match(await tooltipAt(page, "native", 0.18, 0.5), /^Snapshot 1\s[\s\S]*Java Heap\s+128 MiB/);
  await page.mouse.click(...(await pointOn(page, "native", 0.18, 0.5)));
  await page.getByText("1 of 6").waitFor();
});

test("one detailed report shows ranked tags, its memory file and call sites", async () => {
  const page = await site.withSample("memory-file");
  assert.match(await tooltipAt(page, "native", 0.5, 0.05), /^Java Heap\s+Committed\s+44 MiB/);
  assert.match(await tooltipAt(page, "memory-files", 0.1, 0.4), /14 MiB[\s\S]*ZPartition::prime/);
  await page.getByRole("table", { name: "Native call sites" }).locator("tbody tr").first().click();
  assert.match(await page.getByRole("group", { name: "Allocated by" }).innerText(), /alloc_page_inner/);
});

test("a lone diff shows growth since its baseline", async () => {
  const page = await site.withFiles(fixture("nmt/jdk17-g1-summary-diff.txt"));
  await page.getByText("Change in committed memory since the baseline.").waitFor();
  assert.match(await tooltipAt(page, "native-growth", 0.5, 0.07), /Grew by/);
});

test("a map shows gaps, follows the picker, zooms, and keeps markup as text", async () => {
  const page = await site.withFiles(twoRanges());
  assert.match(await tooltipAt(page, "memory-files", 0.5, 0.4), /^Gap\s+Size\s+20 MiB/);
  const second = await tooltipAt(page, "memory-files", 0.8, 0.4);
  assert.ok(second.startsWith(MARKUP) && second.endsWith(`${MARKUP}\ngrow`), second);
  assert.ok((await tableRows(page, "Native call sites")).some(([stack]) => stack === `${MARKUP} ← grow`));
  assert.equal(await page.locator("#native img, [role=tooltip] img").count(), 0);

  await page.mouse.click(...(await pointOn(page, "memory-files", 0.5, 0.4)));
  await page.locator("button:enabled", { hasText: "Zoom out" }).waitFor();
  assert.match(await tooltipAt(page, "memory-files", 0.8, 0.4), /^Gap/);
  await page.getByRole("button", { name: "Zoom out" }).click();
  await page.getByRole("slider", { name: "Snapshot" }).press("ArrowLeft");
  assert.match(await tooltipAt(page, "memory-files", 0.8, 0.4), /^Heap[\s\S]*reserve\nmain$/);
});
