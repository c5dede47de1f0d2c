// Many replicas at once. Of the twelve recorded pods only shop-07 leaks.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertAccessible,
  assertDrawn,
  fixture,
  GCLENS,
  jsonOf,
  linkOf,
  press,
  ready,
  reloaded,
  scratch,
  shows,
  stat,
  statBecomes,
  tableRows,
  tooltipAt,
  useSite,
} from "./support.js";

const site = useSite();
const PODS = fixture("fleet");
const names = async (page) =>
  (await tableRows(page, "Replicas")).map(([name]) => name.replace(/Compare$/, ""));

function archived(t) {
  const archive = join(scratch(t), "pods.tar");
  assert.equal(spawnSync("tar", ["-cf", archive, "-C", PODS, "."]).status, 0);
  return site.withFiles([archive]);
}

test("an archive opens at its worst run, below the ranking of the command", async (t) => {
  const page = await archived(t);
  const { message, runs } = jsonOf("fleet", PODS);
  assert.equal(await page.locator(".section").first().locator(".lead-answer").innerText(), message);
  assert.deepEqual(
    await names(page),
    runs.map(({ source }) => source),
  );
  assert.equal(await stat(page, "pauses.count"), 121);
  assert.equal(await page.locator("#fleet .small-chart path[d]").count(), 24);
  assert.ok(
    (await tableRows(page, "Findings of the fleet")).some((row) =>
      /live set.*1 of 12.*shop-07/i.test(row.join()),
    ),
  );

  await assertDrawn(page, "fleet");
  assert.match(await tooltipAt(page, "fleet", 0.5, 0.13), /^shop-07.*Stopped/s);
  await page.locator("#fleet").getByRole("button", { name: "Table" }).click();
  assert.equal((await tableRows(page, "Stopped time by the clock")).length, 10);
  await page.getByRole("table", { name: "Replicas" }).getByRole("button", { name: "Longest" }).click();
  assert.deepEqual((await names(page)).slice(0, 2), ["shop-07", "shop-08"]);
  await assertAccessible(page, "fleet");
});

test("a row opens its run, or compares it with a typical one", async (t) => {
  const page = await ready(await site.open((await site.view(t, [PODS]).address).href));
  await page.getByRole("table", { name: "Replicas" }).getByText("shop-03", { exact: true }).click();
  await statBecomes(page, "pauses.count", 16);
  await shows(page, ".fleet-below", "shop-03");

  await page.getByRole("button", { name: "Compare shop-07 with shop-02" }).click();
  await page.locator('[data-compared="pause_count.current"][data-value="121"]').waitFor();
  await shows(await reloaded(page), ".compared-runs", /Baseline: .*shop-02/);
  await press(page, "Remove baseline");
  await page.locator("#compare").waitFor({ state: "detached" });
});

test("a short link has the worst rows without their names, and a saved report has all", async (t) => {
  const link = await linkOf(await archived(t));
  const received = await ready(await site.open(link));
  await shows(received, "#fleet", "Replica 1 is the one outlier of 12 runs");
  assert.deepEqual((await names(received)).slice(0, 3), ["Replica 1", "Replica 2", "Replica 3"]);
  assert.equal(await stat(received, "pauses.count"), 121);
  assert.doesNotMatch(await received.locator("body").innerText(), /shop-/);

  const saved = join(scratch(t), "fleet.html");
  assert.equal(spawnSync(GCLENS, ["report", PODS, "--include-private", "--html", saved]).status, 0);
  const whole = await ready(await site.open(pathToFileURL(saved).href));
  assert.deepEqual(
    await names(whole),
    jsonOf("fleet", PODS).runs.map(({ source }) => source),
  );
  assert.equal(await stat(whole, "pauses.count"), 121);
  await assertDrawn(whole, "fleet");
});
