// What leaves the page, and who can use it: exports, markup in names, print, phones and screen readers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SAMPLES } from "../../www/app/samples.js";
import {
  assertAccessible,
  downloaded,
  fixture,
  ready,
  tableRows,
  textFile,
  tooltipAt,
  useSite,
} from "./support.js";

const site = useSite();
const MARKUP = '<img src=x onerror="window.ran=1">';
const FORMULA = "=SUM(A1)";
const HOSTILE = [
  { gclens: 1, name: MARKUP },
  { ev: "slice_begin", t: 10, reason: FORMULA },
  { ev: "phase_begin", t: 10, name: MARKUP },
  { ev: "phase_end", t: 90 },
  { ev: "slice_end", t: 100 },
  { ev: MARKUP },
];

async function saveChart(page, title, format) {
  await page.getByRole("button", { name: `Save ${title}`, exact: true }).click();
  return downloaded(page, () => page.getByRole("button", { name: format }).click());
}

test("text from a trace stays text in the page, in SVG and in CSV", async () => {
  const page = await site.withFiles(
    textFile(`${MARKUP}.jsonl`, HOSTILE.map((line) => JSON.stringify(line)).join("\n")),
  );
  assert.equal((await tableRows(page, "Phases"))[0][0], MARKUP);
  assert.ok((await tooltipAt(page, "phases", 0.5, 0.6)).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);

  const svg = String(await saveChart(page, "Phases, pause by pause", "SVG"));
  const texts = await page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, "text/xml").querySelectorAll("text")].map((text) =>
        text.textContent.trim(),
      ),
    svg,
  );
  assert.ok(texts.includes(MARKUP) && texts.includes("Phases, pause by pause"), texts.join());

  const csv = await downloaded(page, () =>
    page.getByRole("button", { name: "Save Longest pauses as CSV" }).click(),
  );
  assert.match(
    String(csv),
    /^Start \(ms\),Duration \(ms\),Kind,Cause,.*\r\n10,90,[\w-]+,'=SUM\(A1\),+2\r\n$/,
  );
});

test("a chart saves as PNG, all pauses as CSV, and the figures as JSON", async () => {
  const page = await site.withFiles(fixture("hotspot/jdk17-g1-basic.log"));
  const png = await saveChart(page, "Timeline", "PNG");
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.ok(png.readUInt32BE(16) > 2000 && png.length > 20_000);

  await page.getByRole("button", { name: "All", exact: true }).click();
  const csv = await downloaded(page, () =>
    page.getByRole("button", { name: "Save the listed pauses as CSV" }).click(),
  );
  assert.equal(String(csv).trim().split("\r\n").length, 1 + 118);

  await page.getByRole("button", { name: "Export" }).click();
  const json = await downloaded(page, () => page.getByRole("button", { name: "Figures as JSON" }).click());
  assert.equal(JSON.parse(json).runs[0].pauses.count, 118);
});

test("print keeps the figures and charts and drops the controls", async () => {
  const page = await site.withSample("g1-leak");
  await page.emulateMedia({ media: "print" });
  for (const kept of ['[data-stat="pauses.count"]', "[data-chart=timeline]"])
    assert.ok(await page.locator(kept).isVisible());
  for (const name of ["Share", "Reset zoom"])
    assert.ok(await page.getByRole("button", { name, exact: true }).isHidden());
});

/** Visits the empty page, every sample, and a report with its panels open. */
async function everyState(options, check) {
  const page = await site.open("", options);
  await page.locator(".recording dl").waitFor();
  await check(page, "the empty page");
  const fragments = SAMPLES.map(({ id, view }) => `sample=${id}&${view ?? ""}`);
  for (const fragment of [
    ...fragments,
    "sample=g1-leak&event=pauses.200&window=100&go.to=11:59:49&title=Outage&note=1,40000,50000,Alerts&table.mmu=open",
  ]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}#${fragment}`);
    await check(await ready(page), fragment);
  }
}

test("in every state axe finds nothing serious, hooks are unique, and a phone is wide enough", () =>
  everyState({}, assertAccessible));
