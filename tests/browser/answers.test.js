// Each instrument answers its question first, in a sentence and a ranked column.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  fixture,
  linkOf,
  pointOn,
  press,
  ready,
  reloaded,
  shows,
  stat,
  streamFile,
  tableRows,
  tooltipAt,
  useSite,
} from "./support.js";

const site = useSite();
const KIB = 1024;

test("the arena that wastes most is found across threads, and its thread opens with the switches kept", async () => {
  const page = await site.withFiles(fixture("chakra/three-threads.txt"));
  await shows(page, "#arenas .lead-answer", "BE-FlowGraph in thread 0x8AA4 wastes most: 31.9 KiB");
  assert.deepEqual((await tableRows(page, "Waste"))[0].slice(0, 3), ["BE-FlowGraph", "0x8AA4", "31.9 KiB"]);
  await press(page, "Maximum");
  await tableRows(page, "Totals by thread");
  await page.mouse.click(...(await pointOn(page, "arena-threads", 0.15, 0.3)));
  await shows(page, "#arenas tr.is-selected:focus", "thread 0x8AA4");
  await reloaded(page);
  await shows(page, "#arenas [aria-pressed=true]", "Maximum");
});

test("beside a pause, the verdict names the thread that wastes, and counters say that no range cuts them", async () => {
  const arena = (thread, t, freelist_bytes) => [
    { ev: "arena_begin", t, id: t, name: "Parser", thread },
    {
      ev: "arena_add",
      t: t + 1,
      id: t,
      allocated_bytes: 1024 * KIB,
      request_bytes: 1000 * KIB,
      freelist_bytes,
    },
  ];
  const events = [
    { ev: "slice_begin", t: 1 },
    { ev: "slice_end", t: 2 },
    ...arena("w1", 10, 0),
    ...arena("w7", 20, 900 * KIB),
  ];
  const page = await site.withFiles(streamFile("a.jsonl", events));
  assert.equal(await stat(page, "pauses.count"), 1);
  await shows(page, '[data-finding="arena-waste"][data-status=fired]', /Parser in .*w7/);
  await page.getByRole("table", { name: "Waste" }).getByRole("cell", { name: "Parser" }).click();
  await page.locator('[data-stat="arena_totals.live_bytes"]').waitFor();
  await page.goto(`${page.url()}&from=20.5`);
  await shows(page, ".figures dt", "In live arenas*");
  await shows(page, "#arenas > .scope", "cover the whole run");
});

test("free lists say how much is free and what a collection changed, at the picked snapshot", async () => {
  const page = await site.withSample("free-lists");
  const answer = page.locator("#free-lists .lead-answer");
  const last = await answer.innerText();
  assert.match(
    last,
    /^At least [\d.]+ MiB is free, in [\d,]+ holes\. The largest is .*, at most [\d.]+% of that\. Before the collection, /,
  );
  await page.getByRole("slider", { name: "Snapshot" }).fill("6");
  await answer.filter({ hasNotText: last }).waitFor();
  const picked = await answer.innerText();
  for (const copy of [await ready(await site.open(await linkOf(page))), await reloaded(page)]) {
    assert.equal(await copy.locator("#free-lists .lead-answer").innerText(), picked);
  }
});

test("native memory names the tag and the site that grew between any two snapshots, and maps every file", async () => {
  const range = (id, offset, size, tag, site) => ({
    ev: "file_alloc",
    id,
    offset: offset * KIB,
    size: size * KIB,
    tag,
    stack: [site, "main"],
  });
  const files = Array.from({ length: 9 }, (_, id) => [
    { ev: "file_open", id, name: `file ${id}` },
    range(id, 0, 900, "Heap", "reserve"),
  ]);
  const snapshot = { ev: "native_snapshot" };
  const events = [
    ...files.flat(),
    snapshot,
    range(1, 1000, 300, "Symbol", "intern"),
    snapshot,
    range(2, 2000, 40, "Code", "compile"),
    { ev: "file_close", id: 0 },
    snapshot,
  ];
  const page = await site.withFiles(streamFile("a.jsonl", events));
  const firstSite = async () => (await tableRows(page, "Native call sites"))[0][0];
  await shows(
    page,
    "#native .lead-answer",
    "Symbol grew most, from 0 B to 300 KiB. Its call site that grew most is intern,",
  );
  assert.equal(await firstSite(), "intern ← main");
  await page.getByRole("slider", { name: "Grown since" }).fill("2");
  await shows(await reloaded(page), "#native .lead-answer", /^Code grew most.* compile,/);
  await page.getByRole("combobox", { name: "Tag" }).selectOption("Heap");
  assert.equal(await firstSite(), "reserve ← main");

  // The zoom stays on its file, which the closing of the first moves up by one.
  await page.getByRole("slider", { name: "Snapshot" }).fill("2");
  await tableRows(page, "Native call sites");
  assert.equal(
    (await page.locator("[data-chart=memory-files]").boundingBox()).height.toFixed(),
    String(9 * 102),
  );
  await page.mouse.click(...(await pointOn(page, "memory-files", 0.9, 1.4 / 9)));
  await page.waitForURL(/native\.zoom/);
  await page.getByRole("slider", { name: "Snapshot" }).fill("3");
  await tableRows(page, "Native call sites");
  assert.match(await tooltipAt(page, "memory-files", 0.1, 0.4 / 8), /^Symbol/);
});

test("a cycle names the phase of its worst slice, sorts worst first, and zooms to itself alone", async () => {
  const page = await site.withFiles(fixture("spidermonkey/js102-incremental-resets.log"), {
    viewport: { width: 1280, height: 900 },
  });
  const scroller = page.getByRole("group", { name: "Cycles", exact: true });
  assert.ok(await scroller.evaluate((it) => it.scrollWidth <= it.clientWidth), "no column is cut off");
  const [[phase, time]] = await tableRows(page, "Phases of the cycle");
  await shows(page, "#cycles .lead-answer", `${phase} took ${time} of the`);

  await scroller.getByRole("button", { name: "MMU 50 ms" }).click();
  const shares = (await tableRows(page, "Cycles")).map((row) => Number.parseFloat(row[7]));
  assert.deepEqual(
    shares,
    shares.toSorted((a, b) => a - b),
  );
  await scroller.locator("tbody tr").last().click();
  const [number, , , slices] = (await tableRows(page, "Cycles")).at(-1);
  await shows(await reloaded(page), "#cycles h3", `Cycle ${number}`);
  await page.locator("#cycles").getByRole("button", { name: "Zoom to it" }).click();
  await shows(page, ".scope", "Figures from");
  assert.deepEqual(
    (await tableRows(page, "Cycles")).map((row) => [row[0], row[3]]),
    [[number, slices]],
  );
});
