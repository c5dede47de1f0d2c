import assert from "node:assert/strict";
import { test } from "node:test";
import { assertDrawn, fixture, pointOn, stat, tableRows, textFile, tooltipAt, useSite } from "./support.js";

const site = useSite();
const MARKUP = "<img src=x onerror=alert(1)>";

function stream(events) {
  const lines = [{ gclens: 1 }, ...events.map((event, t) => ({ t, ...event }))];
  return textFile("heap.jsonl", lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

/** 1,000 bytes stay live, and a block of 24 bytes is written to after its free. */
const SMALL = stream([
  { ev: "alloc", address: "0x10", asked: 500, got: 600, stack: ["doc::Node::add", "parse", "main"] },
  { ev: "alloc", address: "0x20", asked: 400, stack: [MARKUP, "main"] },
  { ev: "alloc", address: "0x30", asked: 24, stack: ["scratch", "main"] },
  { ev: "free", address: "0x30", stack: [MARKUP, "tidy"] },
  { ev: "write", address: "0x30" },
]);

/** Waits until the line above the flame graph says this. */
const says = (page, text) => page.locator(".flame-status").getByText(text, { exact: true }).waitFor();

const measures = (page) =>
  page.getByRole("group", { name: "Width of a frame" }).getByRole("button").allInnerTexts();

test("the flame graph zooms by pointer and keyboard, and has a way back", async () => {
  const page = await site.withFiles(SMALL);
  const tip = await tooltipAt(page, "allocations", 0.8, 0.48);
  assert.ok(tip.startsWith(MARKUP), tip);
  assert.match(tip, /Live\s+400 B\s+Share\s+40%/);
  await page.mouse.click(...(await pointOn(page, "allocations", 0.8, 0.48)));
  await says(page, MARKUP);
  assert.equal(await page.locator("#allocations img, [role=tooltip] img").count(), 0);
  const path = { ArrowLeft: "parse", ArrowDown: "doc::Node::add", ArrowUp: "parse", Escape: "All stacks" };
  for (const [key, frame] of Object.entries({ ...path, End: "doc::Node::add" })) {
    await page.keyboard.press(key);
    await says(page, frame);
  }
  await page.getByRole("button", { name: "Show all" }).click();
  await says(page, "1000 B (100%)");
});

test("a search gives its share of the chosen measure", async () => {
  const page = await site.withFiles(SMALL);
  await page.getByLabel("Search frames").fill("NODE");
  await says(page, "Matches: 600 B (60%)");
  await page.getByRole("group", { name: "Width of a frame" }).getByText("Total blocks").click();
  await says(page, "Matches: 1 block (33.3%)");
  await page.getByLabel("Search frames").fill("absent");
  await says(page, "No match");
});

test("a write after free shows both stacks, beside waste, sizes and live bytes", async () => {
  const page = await site.withFiles(SMALL);
  const frames = (name) => page.getByRole("group", { name, exact: true }).locator("li").allInnerTexts();
  assert.deepEqual(await frames("Allocated by"), ["scratch", "main"]);
  assert.deepEqual(await frames("Freed by"), [MARKUP, "tidy"]);
  assert.equal(await stat(page, "allocations.live_waste_bytes"), 100);
  assert.match(await tooltipAt(page, "block-sizes", 0.9, 0.5), /^From 512 B to under 1 KiB\s+Live\s+1 block/);
  assert.match(await tooltipAt(page, "live-bytes", 0.14, 0.5), /Live\s+600 B/);
});

test("packages lead to categories, and those to stacks", async () => {
  const page = await site.withFiles(SMALL);
  const first = async (table) => (await tableRows(page, table))[0].slice(0, 2);
  const open = (name) => page.getByRole("table", { name, exact: true }).locator("tbody tr").first().click();
  assert.deepEqual(await first("Packages"), ["doc::", "600 B"]);
  await open("Packages");
  assert.deepEqual((await tableRows(page, "Categories"))[0].slice(0, 3), [
    "doc::Node::add",
    "doc::",
    "600 B",
  ]);
  await open("Categories");
  assert.deepEqual(await first("Stacks"), ["doc::Node::add ← parse ← main", "600 B"]);
  await page.getByRole("button", { name: "All packages" }).click();
  assert.equal((await tableRows(page, "Packages")).length, 2);
});

test("a sampled profile offers only live bytes, as estimates", async () => {
  const page = await site.withFiles(fixture("v8-heapprofile/node20.heapprofile"));
  assert.deepEqual(await measures(page), ["Live bytes"]);
  assert.match(await page.locator('[data-stat="allocations.live_bytes"]').innerText(), /^≈ /);
  assert.match(await tooltipAt(page, "allocations", 0.5, 0.02), /Live\s+≈ /);
});

test("a stack thousands deep can be followed to its end", async () => {
  const stack = Array.from({ length: 5000 }, (_, depth) => `f${depth}`);
  const page = await site.withFiles(stream([{ ev: "alloc", address: "0x10", asked: 8, stack }]));
  await page.locator('[data-chart="allocations"]').press("End");
  await says(page, "f0");
});

test("the samples are drawn", async () => {
  for (const sample of ["allocations", "printf", "jfr", "dotnet", "pprof"])
    await assertDrawn(await site.withSample(sample), "allocations");
});

test("the zoom and the search survive a reload", async () => {
  const page = await site.withSample("jfr");
  await page.locator('[data-chart="allocations"]').press("End");
  await says(page, "Orders.render (line 57)");
  await page.getByLabel("Search frames").fill("audit");
  await page.waitForURL(/flame\.search=audit/);
  await page.reload();
  await says(page, "Orders.render (line 57)");
  assert.equal(await page.getByLabel("Search frames").inputValue(), "audit");
});

test("the callers and the flame graph follow the range", async () => {
  const page = await site.withSample("jfr");
  const size = () => page.locator(".flame-status .muted").innerText();
  const [whole, wholeSize] = [await stat(page, "allocations.total_bytes"), await size()];
  await page.evaluate(() => {
    location.hash += "&from=0&to=3500";
  });
  await page.locator("#allocations").getByText("allocated most in the range").waitFor();
  const part = await stat(page, "allocations.total_bytes");
  assert.ok(part > 0 && part < whole, `${part} of ${whole}`);
  await page.locator(".flame-status").getByText(wholeSize).waitFor({ state: "detached" });
});

test("two heap profiles open on what grew", async () => {
  const page = await site.withSample("pprof");
  assert.equal((await measures(page))[0], "Growth");
  assert.equal((await tableRows(page, "Callers"))[0][0], "main.(*sessions).remember");
});

test("a click on a spike of a heaptrack profile shows who allocated in it", async () => {
  const page = await site.withFiles(fixture("heaptrack/v1.5-c-leak.zst"));
  await page.mouse.click(...(await pointOn(page, "live-bytes", 0.68, 0.5)));
  await page.getByText("build_index::take (sessions.c:16) allocated most in the range").waitFor();
  await page.getByRole("button", { name: "Whole run" }).click();
  await page.locator("#allocations .lead-answer").getByText("holds most").waitFor();
});
