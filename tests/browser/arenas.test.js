import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertDrawn,
  fixture,
  pointOn,
  stat,
  statBecomes,
  tableRows,
  textFile,
  tooltipAt,
  useSite,
} from "./support.js";

const site = useSite();
const MARKUP = '<img src=x onerror="alert(1)">';

const stream = (events) =>
  textFile("arenas.jsonl", [{ gclens: 1 }, ...events].map((event) => `${JSON.stringify(event)}\n`).join(""));

/** Three small arenas of one name that end, and a large one that lives on. */
const TIMED = stream([
  ...[1, 2, 3].flatMap((id) => [
    { ev: "arena_begin", t: 10 * id, id, name: "Parser" },
    { ev: "arena_add", t: 10 * id + 1, id, allocated_bytes: 4096, request_bytes: 3000, alignment_bytes: 40 },
    { ev: "arena_end", t: 10 * id + 5, id },
  ]),
  { ev: "arena_begin", t: 50, id: 4, name: MARKUP },
  { ev: "arena_add", t: 60, id: 4, allocated_bytes: 8192, request_bytes: 5000, reuse_bytes: 100 },
  { ev: "arena_add", t: 100, id: 4, request_bytes: 1 },
]);

const choices = (page, group) => page.getByRole("group", { name: group }).locator("button").allInnerTexts();
const choose = (page, name) => page.locator("#arenas").getByRole("button", { name, exact: true }).click();
const sizes = async (page) => (await tableRows(page, "Arenas")).map((row) => row.slice(0, 3));

test("the switches rank the bars and the table anew, and markup stays text", async () => {
  const page = await site.withFiles(TIMED);
  await assertDrawn(page, "arenas");
  assert.equal(await stat(page, "arena_totals.allocated_bytes"), 3 * 4096 + 8192);
  assert.equal(await stat(page, "arena_totals.peak_bytes"), 8192);
  assert.deepEqual(await sizes(page), [
    ["Parser", "3", "12 KiB"],
    [MARKUP, "1", "8 KiB"],
  ]);
  assert.match(await tooltipAt(page, "arenas", 0.5, 0.1), /Parser.*12,288 B.*9,000 B.*120 B/s);

  await choose(page, "Maximum");
  assert.deepEqual(await sizes(page), [
    [MARKUP, "1", "8 KiB"],
    ["Parser", "3", "4 KiB"],
  ]);
  assert.ok((await tooltipAt(page, "arenas", 0.5, 0.1)).startsWith(MARKUP));
  await choose(page, "Live");
  assert.deepEqual(await sizes(page), [[MARKUP, "1", "8 KiB"]]);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a drag on the usage chart selects a range, which the counters say they ignore", async () => {
  const page = await site.withFiles(TIMED);
  assert.match(await tooltipAt(page, "arena-usage", 0.7, 0.5), /Held by arenas\s+8 KiB/);
  await page.mouse.move(...(await pointOn(page, "arena-usage", 0.1, 0.5)));
  await page.mouse.down();
  await page.mouse.move(...(await pointOn(page, "arena-usage", 0.35, 0.5)), { steps: 3 });
  await page.mouse.up();
  await statBecomes(page, "arena_totals.peak_bytes", 4096);
  await page.getByText("These counters cover the whole run").waitFor();
  await choose(page, "Reset zoom");
  await statBecomes(page, "arena_totals.peak_bytes", 8192);
});

test("threads stand side by side, and a click opens one", async () => {
  const page = await site.withSample("arenas");
  await assertDrawn(page, "arena-threads");
  const threads = await tableRows(page, "Totals by thread");
  assert.deepEqual(
    threads.map((row) => row.slice(0, 2)),
    [
      ["thread 0x8AA4", "48"],
      ["thread 0x8AD8", "50"],
      ["thread 0x8AA0", "49"],
    ],
  );
  await page.getByRole("cell", { name: "thread 0x8AA0" }).click();
  await statBecomes(page, "recycler.request_bytes", 18_715_368);
  assert.deepEqual((await tableRows(page, "Page allocators"))[0].slice(0, 3), [
    "Thread",
    "428 KiB",
    "512 KiB",
  ]);
  assert.deepEqual(await tableRows(page, "Recycler"), [["222,912", "17.8 MiB", "872 KiB"]]);
});

test("only what a trace has is offered", async () => {
  const page = await site.withFiles(fixture("malloc/jemalloc52-no-bins.json"));
  await assertDrawn(page, "arenas");
  assert.deepEqual(await choices(page, "Series of Arenas"), ["Active pages"]);
  assert.equal(await page.locator("#arenas .segmented").count(), 0);
  assert.equal(await page.locator("[data-chart^=arena-]").count(), 0);
});
