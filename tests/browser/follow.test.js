// `gclens view --follow`: the page keeps up with logs that grow, rotate and restart.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import {
  assertAccessible,
  fixture,
  jsonOf,
  press,
  ready,
  scratch,
  shows,
  stat,
  statBecomes,
  stats,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const HEADING = "[0.004s][info][gc] Using G1\n";

const pause = (id) =>
  `[${id + 1}.000s][info][gc] GC(${id}) Pause Young (Normal) (G1 Evacuation Pause) 60M->9M(96M) ${1 + (id % 7)}.000ms\n`;
const pauses = (from, to) => Array.from({ length: to - from }, (_, at) => pause(from + at)).join("");
const timelineEnd = async (page) =>
  Number(await page.locator('[data-chart="timeline"]').getAttribute("data-to"));

async function followed(t, text) {
  const path = join(scratch(t), "gc.log");
  writeFileSync(path, text);
  const { server, address } = site.view(t, ["--follow", path]);
  return { path, server, page: await site.open((await address).href) };
}

async function assertAsReported(page, files) {
  const run = jsonOf("report", ...files).runs.at(-1);
  await statBecomes(page, "pauses.count", run.pauses.count);
  for (const [path, value] of Object.entries(await stats(page))) {
    assert.equal(
      value,
      path.split(".").reduce((part, name) => part[name], run),
      path,
    );
  }
}

test("an empty log waits; growth, a torn line and rotation then give the figures of the report", async (t) => {
  const { path, page } = await followed(t, "");
  await shows(page, ".progress", "Waiting");
  const text = readFileSync(fixture("hotspot/jdk17-g1-basic.log"), "latin1");
  const lineAfter = (share) => text.indexOf("\n", text.length * share) + 1;
  const [first, second] = [lineAfter(0.05), lineAfter(0.6)];
  appendFileSync(path, text.slice(0, first));
  await assertAsReported(await ready(page), [path]);
  const entries = await page.evaluate(() => history.length);

  appendFileSync(path, text.slice(first, second - 5));
  await sleep(500);
  appendFileSync(path, text.slice(second - 5, second));
  renameSync(path, `${path}.0`);
  writeFileSync(path, text.slice(second));
  await assertAsReported(page, [`${path}.0`, path]);
  assert.equal(await stat(page, "pauses.count"), 118);
  assert.equal(await page.evaluate(() => history.length), entries);
  await page.keyboard.press("l");
  await shows(page, ".source pre", /GC\(59\) Pause Full .* 93\.599ms/);
  await assertAccessible(page, "following");
});

test("the view stays at the newest data until the user zooms, and the page is not rebuilt", async (t) => {
  const { path, page } = await followed(t, HEADING + pauses(0, 100));
  const title = (await ready(page)).getByPlaceholder("Title of this report");
  await title.focus();
  await page.locator("#timeline").evaluate((element) => element.classList.add("is-the-same"));
  appendFileSync(path, pauses(100, 110));
  await statBecomes(page, "pauses.count", 110);
  await page.locator('[data-chart="timeline"][data-to="110000"]').waitFor();
  assert.ok(await title.evaluate((input) => input === document.activeElement));

  await typeInto(page, "To", "20s");
  await statBecomes(page, "pauses.count", 20);
  appendFileSync(path, pauses(110, 120));
  await shows(page, "#input", "121 lines");
  assert.deepEqual([await stat(page, "pauses.count"), await timelineEnd(page)], [20, 20_000]);
  assert.equal(await page.locator(".is-the-same").count(), 1);
  await press(page, "Go to the newest");
  await statBecomes(page, "pauses.count", 120);
});

test("a restart is noticed, and followed unless the user has zoomed", async (t) => {
  const { path, page } = await followed(t, HEADING + pauses(0, 30));
  await ready(page);
  const restarted = (count) => HEADING + pauses(0, count).replaceAll(".000ms", `.00${count}ms`);
  writeFileSync(path, restarted(8));
  await statBecomes(page, "pauses.count", 8);
  await shows(page, "[data-follow]", "restarted");

  await typeInto(page, "To", "5s");
  await statBecomes(page, "pauses.count", 5);
  appendFileSync(path, restarted(3));
  await page.getByRole("option", { name: "Run 3 of 3" }).waitFor({ state: "attached" });
  assert.equal(await stat(page, "pauses.count"), 5);
  await press(page, "Go to the newest");
  await statBecomes(page, "pauses.count", 3);
});

test("an error shows in the tab's title, and so does a server that has gone", async (t) => {
  const { path, page, server } = await followed(t, HEADING + pauses(0, 20));
  assert.equal(await (await ready(page)).title(), "gc.log · gclens");
  const full = (at) =>
    `[${21 + at}.000s][info][gc] GC(${20 + at}) Pause Full (G1 Compaction Pause) 95M->95M(96M) 950.000ms\n`;
  appendFileSync(path, Array.from({ length: 30 }, (_, at) => full(at)).join(""));
  await page.waitForFunction(() => /^⚠ Error: .* · gc\.log/.test(document.title));
  await page.locator('#verdict .headline[data-severity="error"]').waitFor();

  server.kill();
  await shows(page, '[data-follow="gone"]', /Server gone · figures as of \d/);
  assert.match(await page.title(), /^Server gone · ⚠/);
  assert.equal(await stat(page, "pauses.count"), 50);
  await assertAccessible(page, "gone");
});

test("a pipe is followed to its end, and an idle page asks nothing", async (t) => {
  const { server, address } = site.view(t, ["--follow", "-"]);
  server.stdin.write(HEADING + pauses(0, 10));
  const page = await ready(await site.open((await address).href));
  await statBecomes(page, "pauses.count", 10);
  await sleep(1000);
  let requests = 0;
  page.on("request", () => requests++);
  await sleep(1000);
  assert.equal(requests, 0);

  server.stdin.end(pauses(10, 15).trimEnd());
  await shows(page, '[data-follow="ended"]', "Input ended");
  assert.equal(await stat(page, "pauses.count"), 15);
});

test("followed logs become a fleet, and the open run stays", async (t) => {
  const folder = scratch(t);
  const paths = ["a", "b", "c"].map((name) => join(folder, `${name}.log`));
  for (const [at, path] of paths.entries()) writeFileSync(path, at === 1 ? HEADING + pauses(0, 20) : "");
  const page = await ready(await site.open((await site.view(t, ["--follow", ...paths]).address).href));
  appendFileSync(paths[0], HEADING + pauses(0, 21));
  await page.getByRole("option", { name: "Run 2 of 2" }).waitFor({ state: "attached" });
  assert.equal(await page.locator("[data-follow]").innerText(), "Following");
  appendFileSync(paths[2], HEADING + pauses(0, 22).replaceAll(".000ms", "00.000ms"));
  await shows(page, "#fleet", "c.log is the one outlier of 3 runs");
  assert.equal(await stat(page, "pauses.count"), 20);
});

test("requests are followed beside the log, with their warnings", async (t) => {
  const [path, requests] = [
    join(scratch(t), "client.jtl"),
    gunzipSync(readFileSync(fixture("requests/shop-g1.jtl.gz"))),
  ];
  const half = requests.indexOf("\n", requests.length / 2) + 1;
  writeFileSync(path, requests.subarray(0, half));
  const log = join(scratch(t), "gc.log");
  writeFileSync(log, gunzipSync(readFileSync(fixture("findings/jdk17-g1-shop.log.gz"))));
  const { address } = site.view(t, ["--follow", log, "--requests", path, "--slow", "100ms"]);
  const page = await ready(await site.open((await address).href));
  assert.ok((await stat(page, "requests.slow_count")) < 129);
  appendFileSync(path, `${requests.subarray(half)}soon,5,/search,200,true\n`);
  await statBecomes(page, "requests.slow_count", 129);
  await shows(page, ".warnings", /client\.jtl:2402 some requests are left out/);
});
