import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertDrawn,
  fixture,
  linkOf,
  press,
  ready,
  shows,
  textFile,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const MARKUP = "<img src=x onerror=alert(1)>";

const recorded = (name) => site.withFiles(fixture(`findings/${name}.log.gz`));
const fired = (page, name) => page.locator(`[data-finding="${name}"][data-status=fired]`);
const headline = (page) => page.locator("#verdict h2").innerText();

test("consequences fold under the leak, whose chart gives the growth", async () => {
  const page = await recorded("jdk21-g1-leak");
  assert.match(await headline(page), /^Growing live set\s+1 error, 2 warnings$/);
  const leak = fired(page, "live-set-growth");
  const fallback = leak.locator('[data-finding="full-gc-fallback"]');
  assert.equal(await fallback.isVisible(), false);
  assert.ok(await fired(page, "evacuation-failure").isVisible(), "an error is never folded under a warning");
  await leak.locator("summary").click();
  assert.match(await fallback.innerText(), /14 full collections/);
  assert.match(await page.getByRole("list", { name: "What to try" }).innerText(), /compare two heap dumps/i);

  await page.getByRole("button", { name: "Show Growing live set" }).click();
  await assertDrawn(page, "leak");
  assert.match(await page.locator(".leak-answer").innerText(), /Growth per hour\s+\+5\.62 GiB/);
  assert.match(await tooltipAt(page, "leak", 0.97, 0.5), /118 MiB/);
});

test("a finding leads to its place, and the verdict follows that range", async () => {
  const page = await recorded("jdk21-g1-leak-oom");
  const { y } = await page.locator("[data-chart=timeline]").first().boundingBox();
  assert.ok(y < 750, `the timeline starts at ${y}`);
  await page.getByRole("button", { name: "Show Thrashing" }).click();
  await page.locator("#verdict h2", { hasText: "in the selected range" }).waitFor();
  assert.match(page.url(), /from=1\d{4}.*event=pauses\./);
});

test("a healthy run has no problem until the goal is lowered", async () => {
  const page = await recorded("jdk21-g1-steady");
  assert.match(await headline(page), /^No problems found/);
  assert.match(await page.locator(".leak-answer").innerText(), /^No\./);
  await page.locator(".other-rules summary").click();
  assert.match(
    await page.locator('[data-finding="safepoint"]').innerText(),
    /Needs: '-Xlog:gc\*,safepoint:file=/,
  );

  const goal = page.getByLabel("Pause goal");
  assert.equal(await goal.getAttribute("placeholder"), "200");
  await goal.fill("2");
  await goal.press("Enter");
  assert.match(await fired(page, "long-pause").innerText(), /exceeded the 2 ms goal/);
  assert.match(page.url(), /goal=2\b/);
});

test("a run that is too short to judge its overhead is not called healthy, nor is its link", async () => {
  // Uneven, so that the link cannot hold them all.
  const ms = (at) => (0.1 + Math.abs(Math.sin(at * at)) / 2).toFixed(3);
  const line = (_, at) =>
    `[${((at + 1) / 1000).toFixed(3)}s][info][gc] GC(${at}) Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(96M) ${ms(at)}ms\n`;
  const page = await site.withFiles(textFile("gc.log", Array.from({ length: 4000 }, line).join("")));
  assert.match(await page.locator(".advice").innerText(), /too short.*Checked, and not found/);
  const linked = await ready(await site.open(await linkOf(page)));
  assert.doesNotMatch(await linked.locator(".advice").innerText(), /Checked/);
  for (const shown of [page, linked]) {
    assert.match(await headline(shown), /^Too little to judge/);
    assert.equal(await shown.locator("#verdict h2").getAttribute("data-severity"), "cannot-tell");
  }
});

test("a cause from the trace stays text", async () => {
  const cause = `Heap Dump ${MARKUP}`;
  const line = `[1.000s][info][gc] GC(0) Pause Full (${cause}) 60M->20M(96M) 10.000ms\n`;
  const page = await site.withFiles(textFile("gc.log", line));
  assert.ok((await fired(page, "explicit-gc").innerText()).includes(cause));
  assert.equal(await page.locator("#verdict img").count(), 0);
});

test("the flags to try and the sizing are ready to copy", async () => {
  const page = await site.withFiles(fixture("findings/jdk17-g1-shop.log.gz"));
  assert.deepEqual(await page.locator("#verdict .advice code").allInnerTexts(), [
    "-XX:+ExplicitGCInvokesConcurrent -XX:G1HeapRegionSize=16m",
    "-Xms288m -Xmx288m",
  ]);
});

test("the first screen holds the verdict, the figures and the whole timeline, which no range moves", async () => {
  for (const [sample, from] of [
    ["g1-leak", "58s"],
    ["zgc", "7.8s"],
    ["requests", "20s"],
  ]) {
    const page = await site.withSample(sample, { viewport: { width: 1440, height: 900 } });
    const box = () => page.locator("[data-chart=timeline]").boundingBox();
    const whole = await box();
    assert.ok(whole.y + whole.height <= 900, `${sample} ends at ${whole.y + whole.height}`);
    await typeInto(page, "From", from);
    await shows(page, "#verdict h2", "in the selected range");
    assert.deepEqual(await box(), whole);
    await page.reload();
    await shows(page, "[data-state=ready] #verdict h2", "in the selected range");
    await press(page, "Reset zoom");
    await shows(page, ".scope", "of the whole run");
    assert.deepEqual(await box(), whole);
  }
});
