// Ranges, gestures and keys, and the way from a time to the lines of a pause.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  fixture,
  pointOn,
  ready,
  stat,
  statBecomes,
  tableRows,
  textFile,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const G1 = fixture("hotspot/jdk17-g1-basic.log");

const inView = (page) =>
  page.locator("[data-chart=timeline]").evaluate(({ dataset }) => [+dataset.from, +dataset.to]);

/** Does something, waits for it to become the range, and returns what the timeline then shows. */
async function rangeAfter(page, action) {
  const [url, shown] = [page.url(), await inView(page)];
  await action();
  await page.waitForURL((now) => now.href !== url);
  await page.locator(`[data-chart=timeline]:not([data-from="${shown[0]}"][data-to="${shown[1]}"])`).waitFor();
  // An earlier frame of the gesture may have come first.
  await page.waitForFunction(() => globalThis.isIdle());
  return inView(page);
}

async function drag(page, from, to) {
  await page.mouse.move(...(await pointOn(page, "timeline", from, 0.3)));
  await page.mouse.down();
  await page.mouse.move(...(await pointOn(page, "timeline", to, 0.3)), { steps: 3 });
  await page.mouse.up();
}

const length = ([from, to]) => to - from;

test("a typed clock time leads to the source line of the worst pause near it", async () => {
  const page = await site.withSample("g1-leak");
  await typeInto(page, "Go to", "11:59:49");
  await page
    .locator(".answer", { hasText: /121 ms .* 5 pauses.*Full .* 61 ms.*Mark live objects/ })
    .waitFor();
  assert.equal(await stat(page, "pauses.count"), 5);
  const line = await page.locator('.source [data-line="2593"]').textContent();
  assert.match(line, /GC\(170\) Pause Full \(G1 Compaction Pause\) 191M->102M\(192M\) 60\.985ms/);
  assert.deepEqual((await tableRows(page, "Phases of the pause"))[1], [
    "Phase 1: Mark live objects",
    "26.6 ms",
    "10.6 ms",
  ]);
});

test("the zone and the clock can be changed, and typed times follow", async () => {
  const page = await site.withSample("g1-leak");
  await page.getByRole("combobox", { name: "Time zone" }).selectOption("120");
  await page.getByRole("cell", { name: "13:59:49.426" }).waitFor();
  await typeInto(page, "Go to", "13:59:49");
  await statBecomes(page, "pauses.count", 5);
  await page.getByRole("button", { name: "Uptime" }).click();
  await page.getByRole("cell", { name: "49.042 s" }).waitFor();
  await typeInto(page, "Go to", "teatime");
  await page.locator(".answer .mistake", { hasText: "teatime" }).waitFor();
});

test("a log with only uptime takes a start time", async () => {
  const page = await site.withFiles(G1);
  await page.getByRole("button", { name: "Start time" }).click();
  await typeInto(page, "Started at", "2026-03-04 14:03:00");
  await page.getByRole("cell", { name: "14:03:06.431" }).waitFor();
});

test("a typed range drives the figures, and survives Back and reload", async () => {
  const page = await site.withFiles(G1);
  await rangeAfter(page, () => typeInto(page, "From", "2s"));
  assert.deepEqual(await rangeAfter(page, () => typeInto(page, "To", "4s")), [2000, 4000]);
  await statBecomes(page, "pauses.count", 8);
  await page.reload();
  assert.equal(await stat(await ready(page), "pauses.count"), 8);
  await page.goBack();
  await page.goBack();
  await statBecomes(page, "pauses.count", 118);
});

test("From and then To make one range, and the wheel scrolls until the timeline is chosen", async () => {
  const page = await site.withFiles(G1);
  await page.getByRole("textbox", { name: "From", exact: true }).fill("2s");
  await page.keyboard.press("Tab");
  await page.getByRole("textbox", { name: "To", exact: true }).fill("4s");
  await page.keyboard.press("Enter");
  await statBecomes(page, "pauses.count", 8);
  await page.mouse.move(...(await pointOn(page, "timeline", 0.5, 0.5)));
  const top = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction((top) => scrollY > top, top);
  assert.match(page.url(), /from=2000&to=4000/);
});

test("drag selects, the wheel zooms, Shift-drag pans, and reset shows everything", async () => {
  const page = await site.withFiles(G1);
  const whole = await inView(page);
  const selected = await rangeAfter(page, () => drag(page, 0.5, 0.8));
  assert.ok(selected[0] > 3000 && selected[1] < 7000, `${selected}`);
  const zoomed = await rangeAfter(page, () => page.mouse.wheel(0, -200));
  assert.ok(length(zoomed) < length(selected) * 0.8);
  await page.keyboard.down("Shift");
  const panned = await rangeAfter(page, () => drag(page, 0.6, 0.4));
  await page.keyboard.up("Shift");
  assert.ok(panned[0] > zoomed[0] && Math.abs(length(panned) - length(zoomed)) < 0.01);
  assert.ok((await stat(page, "pauses.count")) < 118);
  assert.deepEqual(
    await rangeAfter(page, () => page.getByRole("button", { name: "Reset zoom" }).click()),
    whole,
  );
  await statBecomes(page, "pauses.count", 118);
});

test("keys zoom, pan and open the help", async () => {
  const page = await site.withFiles(G1);
  const whole = await inView(page);
  const zoomed = await rangeAfter(page, () => page.keyboard.press("w"));
  assert.ok(length(zoomed) < length(whole));
  await page.locator("[data-chart=timeline]").focus();
  assert.ok((await rangeAfter(page, () => page.keyboard.press("ArrowRight")))[0] > zoomed[0]);
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Timeline controls" }).waitFor();
});

test("two fingers zoom", async () => {
  const page = await site.withFiles(G1, { hasTouch: true });
  const [whole, [x, y]] = [await inView(page), await pointOn(page, "timeline", 0.5, 0.4)];
  const browser = await page.context().newCDPSession(page);
  const touch = (type, ...spreads) =>
    browser.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: spreads.map((spread, id) => ({ id, x: x + spread, y })),
    });
  const zoomed = await rangeAfter(page, async () => {
    await touch("touchStart", -50, 50);
    await touch("touchMove", -100, 100);
    await touch("touchMove", -200, 200);
    await touch("touchEnd");
  });
  assert.ok(length(zoomed) < length(whole) * 0.6, `${zoomed}`);
});

test("tooltips give exact values, and other charts move the timeline's crosshair", async () => {
  const page = await site.withFiles(G1);
  await rangeAfter(page, () => typeInto(page, "From", "6400"));
  await rangeAfter(page, () => typeInto(page, "To", "6540"));
  assert.match(
    await tooltipAt(page, "timeline", 0.5, 0.75),
    /Full\s+Duration\s+93\.599 ms[\s\S]*67 MiB → 48 MiB/,
  );
  assert.match(await tooltipAt(page, "mmu", 0.3, 0.5), /Windows of .*\s+Minimum\s+0\.00%/);
  assert.ok(await page.locator("[data-chart=timeline] .crosshair").isVisible());
});

test("a point of the MMU curve lists the worst windows, and each zooms the timeline", async () => {
  const page = await site.withFiles(G1);
  await page.mouse.click(...(await pointOn(page, "mmu", 0.6, 0.4)));
  const windows = page.getByRole("table", { name: "Worst windows" }).locator("tbody tr");
  await windows.nth(9).waitFor();
  const start = Number.parseFloat((await tableRows(page, "Worst windows"))[1][0]) * 1000;
  const [from, to] = await rangeAfter(page, () => windows.nth(1).click());
  assert.ok(from < start && start < to && to - from < 2000, `${from} ${start} ${to}`);
  assert.equal(await windows.count(), 10);
});

test("the legend and the filter leave a kind out of every figure", async () => {
  const page = await site.withFiles(G1);
  await page.getByRole("group", { name: "Series of Timeline" }).getByRole("switch", { name: "Full" }).click();
  await statBecomes(page, "pauses.count", 116);
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("checkbox", { name: "Remark" }).click();
  await statBecomes(page, "pauses.count", 100);
});

test("a histogram bar lists its pauses, and the list scrolls to the last of many", async () => {
  const lines = Array.from(
    { length: 200_000 },
    (_, n) =>
      `[${n + 1}.000s][info][gc] GC(${n}) Pause Young (Normal) 9M->2M(32M) ${n % 50_000 ? 1 : 80}.000ms\n`,
  );
  const page = await site.withFiles(textFile("gc.log", lines.join("")));
  const list = page.getByRole("group", { name: "All pauses" });
  await page.getByRole("button", { name: "All", exact: true }).click();
  await page.getByText("200,000 pauses", { exact: true }).waitFor();
  await list.evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await list.getByRole("cell", { name: "199999.999 s" }).waitFor();

  await page.locator(".chart", { hasText: "Pause lengths" }).getByRole("button", { name: "Table" }).click();
  await page.getByRole("table", { name: "Pause histogram" }).locator("tbody tr").last().click();
  await page.getByText("4 pauses", { exact: true }).waitFor();
});
