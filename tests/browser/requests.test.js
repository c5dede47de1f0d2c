// Requests beside the pauses. The shop's counts are those of tests/it/requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  assertAccessible,
  chooseWith,
  fixture,
  pointOn,
  press,
  ready,
  reloaded,
  shows,
  stat,
  statBecomes,
  tableRows,
  textFile,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const G1 = [fixture("findings/jdk17-g1-shop.log.gz"), fixture("requests/shop-g1.jtl.gz")];
const ADVISED = [
  fixture("findings/jdk17-g1-shop-advised.log.gz"),
  fixture("requests/shop-g1-advised.jtl.gz"),
];
const ANSWER = '[data-finding="slow-requests"]';
const BLAME = "38 of 129 slow requests were stopped by GC; without pauses p99 would be 296 ms, not 325 ms.";

async function slowFrom100(page) {
  await typeInto(page, "Slow from", "100ms");
  await statBecomes(page, "requests.slow_ms", 100);
  return page;
}

/** The G1 shop with its requests written anew, each from its start and its duration. */
function rewritten(heading, line) {
  const [log, requests] = G1.map((path) => gunzipSync(readFileSync(path)).toString());
  const rows = requests.trim().split("\n").slice(1);
  const lines = rows.map((row) => line(...row.split(",").map(Number)));
  return [textFile("gc.log", log), textFile("requests.csv", [heading, ...lines, ""].join("\n"))];
}

test("a slow request leads to its pause, and the pause to its requests", async () => {
  const page = await slowFrom100(await site.withFiles(G1));
  await shows(page, ANSWER, BLAME);
  assert.deepEqual(
    [await stat(page, "requests.slow_count"), await stat(page, "requests.slow_in_pauses")],
    [129, 38],
  );

  assert.match(
    await tooltipAt(page, "timeline", 0.93, 0.37),
    /\/search.*Took\s+4\d\d ms.*Paused\s+4\d\d ms/s,
  );
  await page.mouse.click(...(await pointOn(page, "timeline", 0.93, 0.37)));
  await shows(page, ".inspector", /Full pause of 431 ms/);
  assert.equal((await tableRows(page, "Requests under way"))[0][0], "441 ms");
  await assertAccessible(page, "requests");

  await press(page, "Close the details");
  await page.getByRole("table", { name: "Slowest requests" }).getByText("441 ms").click();
  await shows(page, ".inspector", /Full pause of 431 ms/);
  assert.equal(await stat(await reloaded(page), "requests.slow_ms"), 100);
});

test("requests that are opened over a trace join it, and may clear GC", async () => {
  const page = await site.withFiles([ADVISED[0]]);
  await page.locator("input[type=file]").setInputFiles([ADVISED[1]]);
  await slowFrom100(page);
  await shows(page, `${ANSWER}[data-status="clear"]`, "GC is not the cause: it stopped none of the 86");

  await chooseWith(page, "Compare", G1);
  await page.locator('[data-compared="slow_in_gc.baseline"][data-value="38"]').waitFor();
  await page.locator('[data-compared="request_p99_ms.current"][data-value="275"]').waitFor();
});

test("the page asks what a file leaves open", async () => {
  const page = await site.withFiles(rewritten("time,duration", (start, ms) => `${start + ms},${ms * 1000}`));
  await shows(page, `${ANSWER}[data-status="cannot-tell"]`, "does not say");
  assert.equal(await page.locator('[data-stat^="requests."]').count(), 0);
  await assertAccessible(page, "open reading");
  await page.locator(ANSWER).getByLabel("A time marks").selectOption("end");
  await page.locator(ANSWER).getByLabel("Durations are in").selectOption("us");
  await shows(await slowFrom100(page), ANSWER, BLAME);
  assert.match(page.url(), /requests-stamp=end&requests-unit=us/);
});

test("the page offers the shift that makes the clocks agree", async () => {
  const page = await site.withFiles(
    rewritten("start_time,duration_ms", (start, ms) => `${start + 7_200_000},${ms}`),
  );
  await shows(page, `${ANSWER}[data-status="cannot-tell"]`, "The clocks do not overlap");
  await page.getByRole("button", { name: /^Move the requests 2 h.* earlier$/ }).click();
  await shows(await slowFrom100(page), ANSWER, BLAME);
  assert.equal(await page.getByLabel("Shift their times by").inputValue(), "-2h");
});

test("links carry the answer and no labels", async () => {
  const page = await slowFrom100(await site.withFiles(G1));
  for (const form of ["Short link", "Detailed link"]) {
    await press(page, "Share");
    await press(page, form);
    await shows(page, "dialog", form === "Short link" ? "For chat" : "For tickets");
    const link = await page.locator("[data-share-link]").inputValue();
    await page.keyboard.press("Escape");
    const received = await ready(await site.open(link));
    await shows(received, ANSWER, BLAME);
    assert.equal(await stat(received, "requests.slow_count"), 129);
    const slowest = await tableRows(received, "Slowest requests");
    assert.ok(slowest[0][0] === "548 ms" && !slowest.flat().includes("/search"), form);
    assert.match(await tooltipAt(received, "timeline", 0.07, 0.37), /^Request.*Took/s);
  }
});

test("the flags of `gclens view` reach the page", async (t) => {
  const { address } = site.view(t, [
    G1[0],
    "--requests",
    G1[1],
    "--slow",
    "100ms",
    "--requests-stamp",
    "start",
  ]);
  assert.equal((await address).hash, "#served&slow=100&requests-stamp=start");
  await shows(await ready(await site.open((await address).href)), ANSWER, BLAME);
});
