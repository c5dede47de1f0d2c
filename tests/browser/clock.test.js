// Times as people type and paste them, on clocks that span days, drift and change zone.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  downloaded,
  fixture,
  linkOf,
  press,
  ready,
  reloaded,
  shows,
  tableRows,
  textFile,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const [MINUTE, HOUR] = [60_000, 3_600_000];

/**
 * A pause every 10 minutes, at 3 minutes 20 past, of 5 ms or as `long` gives it for that uptime.
 * `wall` gives the clock time of an uptime, and the hours by which its zone is ahead of UTC.
 */
function log(hours, wall, long) {
  const lines = Array.from({ length: hours * 6 }, (_, n) => {
    const start = n * 10 * MINUTE + 200_000;
    const ms = long[start] ?? 5 + ((n * n) % 89) / 100;
    const end = start + Math.ceil(ms);
    const [utc, zone] = wall(end);
    const stamp = new Date(utc + zone * HOUR).toISOString().replace("Z", `+0${zone}00`);
    return `[${stamp}][${(end / 1000).toFixed(3)}s][info][gc] GC(${n}) Pause Young (Normal) 9M->2M(32M) ${ms.toFixed(3)}ms\n`;
  });
  return textFile("gc.log", lines.join(""));
}

const MARCH_4 = Date.parse("2026-03-04T08:00Z");
const threeDays = () => log(72, (ms) => [MARCH_4 + ms, 1], { [53 * HOUR + 200_000]: 4200 });
const field = (page, name) => page.getByRole("textbox", { name, exact: true }).inputValue();

test("a time of several days goes to the worst, offers the others, and keeps its answer", async () => {
  const page = await site.withFiles(threeDays());
  await typeInto(page, "Go to", "14:03");
  await shows(page, ".answer", /^2026-03-06 14:03:00.*4\.2 s/);
  const days = page.getByRole("group", { name: "Occurrences" }).getByRole("button");
  assert.deepEqual(
    [await days.count(), await days.first().innerText()],
    [3, "2026-03-06 14:03 · longest pause 4.2 s"],
  );

  await typeInto(page, "To", "14:10");
  await shows(page, ".scope", "2026-03-06 14:03:00.000 to 2026-03-06 14:10:00.000");
  await days.filter({ hasText: "03-05" }).click();
  await shows(page, ".answer", /^2026-03-05 14:03.*Nothing much/);
  await page.goBack();
  await shows(await reloaded(page), ".answer", /^2026-03-06 14:03:00.*4\.2 s/);
  await page.getByRole("combobox", { name: "Time zone" }).selectOption("0");
  await shows(page, ".answer", /^2026-03-06 13:03:00.*4\.2 s/);
  await page
    .getByRole("group", { name: "Series of Timeline" })
    .getByRole("switch", { name: "Young" })
    .click();
  await shows(page, ".answer", /no GC pause.*Hidden pauses are left out/);
});

test("From falls on the worst day, and To on the same", async () => {
  const page = await site.withFiles(threeDays());
  await page.getByRole("textbox", { name: "From", exact: true }).fill("14:03");
  await typeInto(page, "To", "14:30");
  await shows(page, ".scope", "2026-03-06 14:03:00.000 to 2026-03-06 14:30:00.000");
});

test("summer time and drift are followed in the page, in CSV and in a link", async () => {
  const [start, change] = [Date.parse("2026-03-28T22:00Z"), 3 * HOUR];
  // The wall clock gains a second an hour.
  const wall = (ms) => [start + ms + Math.floor(ms / 3600), ms < change ? 1 : 2];
  const page = await site.withFiles(log(200, wall, { [5 * HOUR + 200_000]: 3300 }));
  const stamped = "2026-03-29 05:03:25.056";
  await typeInto(page, "Go to", "2026-03-29 05:03");
  await shows(page, ".answer", /3\.3 s/);
  assert.equal(await field(page, "From"), "2026-03-29 05:03:00.000");
  const csv = await downloaded(page, () => press(page, "Save Longest pauses as CSV"));
  assert.ok(String(csv).includes(`,${stamped}+02:00\r`), String(csv));

  await press(page, "Reset zoom");
  await shows(page, ".scope", "of the whole run");
  const copy = await ready(await site.open(await linkOf(page)));
  await copy.locator(".shared-banner").waitFor();
  assert.equal((await tableRows(copy, "Longest pauses"))[0][0], stamped);
});

test("a pasted stamp opens its own pause, and not a longer one nearby", async () => {
  const page = await site.withSample("g1-leak");
  await typeInto(page, "Go to", "11:59:49");
  await shows(page, ".inspector h3", "Full pause of 61 ms");
  await page.keyboard.press("Tab");
  await press(page, "Previous");
  await page.locator(".inspector h3", { hasNotText: "Full" }).waitFor();
  const [heading, lines] = [
    await page.locator(".inspector h3").innerText(),
    await page.locator(".source pre").innerText(),
  ];
  const line = lines.split("\n").find((text) => /Pause .*ms$/.test(text));
  const stamp = line.slice(1, line.indexOf("]"));
  for (const pasted of [stamp, `[${stamp}]`, line]) {
    await press(page, "Close the details");
    await page.locator(".inspector").waitFor({ state: "hidden" });
    await typeInto(page, "Go to", pasted);
    await shows(page, ".inspector h3", heading);
  }
});

test("a stall is found in a log that records no pauses", async () => {
  const page = await site.withFiles(fixture("hotspot/jdk17-zgc-basic.log"));
  await typeInto(page, "Go to", "12s");
  await shows(page, ".answer", "the longest stall was 170 ms");
  await shows(page, ".inspector h3", /Stall.* of 170 ms/);
});

test("] opens the range's first pause, and the worst windows follow a filter and Back", async () => {
  const page = await ready(await site.open("#sample=g1-leak&from=30000&to=40000"));
  await page.keyboard.press("]");
  await shows(page, ".inspector h3", /at 11:59:30\./);

  await page.goto(`${site.url}#sample=g1-leak&window=10`);
  const rows = page.getByRole("table", { name: "Worst windows" }).locator("tbody tr");
  await rows.nth(9).waitFor();
  const starts = async () => (await tableRows(page, "Worst windows")).map(([start]) => start);
  const all = await starts();
  const seconds = all.map((start) => Number(start.slice(6))).sort((a, b) => a - b);
  assert.ok(
    seconds.every((second, at) => at === 0 || second - seconds[at - 1] > 0.1),
    `${all}`,
  );
  for (const row of [0, 2]) {
    await rows.nth(row).click();
    await rows.nth(row).and(page.locator(".is-selected")).waitFor();
  }
  await shows(page, ".headline-remark", "in the selected range");
  await page.goBack();
  await rows.first().and(page.locator(".is-selected")).waitFor();
  assert.deepEqual(await starts(), all);
  await page.getByRole("group", { name: "Series of Timeline" }).getByRole("switch", { name: "Full" }).click();
  await shows(page, ".scope", "without Full");
  assert.notDeepEqual(await starts(), all);
});
