import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertDrawn,
  fixture,
  ready,
  stat,
  tableRows,
  textFile,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const [SMALL, LARGE] = [fixture("compare/young16m-a.log"), fixture("compare/young256m.log")];

async function chooseBaseline(page, files) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await (await chooser).setFiles(files);
}

const comparedBecomes = (page, name, value) =>
  page.locator(`[data-compared="${name}"][data-value="${value}"]`).waitFor();

async function assertYoungGenerationsCompared(page) {
  await comparedBecomes(page, "pause_total_ms.baseline", 2690.204);
  await comparedBecomes(page, "pause_total_ms.current", 220.053);
  const text = await page.locator("#compare").innerText();
  assert.match(text, /The paused share fell from 6\.73% to 0\.55%/);
  assert.match(text, /13 pauses, so its p99 is just the maximum/);
  const phases = await tableRows(page, "Phases in pauses, by change");
  assert.deepEqual(phases[0], ["Pause Young", "2.68 s", "220 ms", "-2.46 s"]);
}

test("the sample opens compared, with both runs' curves", async () => {
  const page = await site.withSample("comparison");
  await assertDrawn(page, "compare-percentiles");
  await assertDrawn(page, "compare-mmu");
  await assertYoungGenerationsCompared(page);
  assert.equal((await tableRows(page, "Compared figures"))[0][0], "Allocation rate, estimated");
  assert.match(await tooltipAt(page, "compare-percentiles", 0.98, 0.5), /Baseline\s+45\.637 ms/);
});

test("a link shows the same comparison, without the names of the files", async () => {
  const sender = await site.withSample("comparison");
  await sender.getByRole("button", { name: "Share", exact: true }).click();
  const link = await sender.locator("[data-share-link]").inputValue();
  assert.ok(link.length <= 2000, `${link.length} characters`);
  const page = await ready(await site.open(link));
  await assertYoungGenerationsCompared(page);
  await assertDrawn(page, "compare-percentiles");
  await assertDrawn(page, "compare-mmu");
  assert.deepEqual(await tableRows(page, "Compared figures"), await tableRows(sender, "Compared figures"));
  assert.doesNotMatch(await page.locator("#compare").innerText(), /young-/);
});

test("the comparison follows the selected range", async () => {
  const page = await ready(await site.open("#sample=comparison&from=10000&to=20000"));
  await comparedBecomes(page, "pause_count.current", 3);
  assert.match(await page.locator("#compare").innerText(), /The lengths differ, from 40 s to 10 s/);
});

test("a baseline is chosen, survives a bad one, and is removed", async () => {
  const page = await site.withFiles(LARGE);
  await chooseBaseline(page, SMALL);
  await assertYoungGenerationsCompared(page);
  assert.equal(await page.locator("input[type=file]").count(), 1);

  await chooseBaseline(page, textFile("notes.txt", "Nothing to see here.\n"));
  assert.match(await page.getByRole("alert").innerText(), /baseline could not be opened[\s\S]*notes\.txt/);
  await assertYoungGenerationsCompared(page);

  await page.getByRole("button", { name: "Remove baseline" }).click();
  await page.locator("#compare").waitFor({ state: "detached" });
  assert.equal(await stat(page, "pauses.count"), 13);
});

test("Add files and Back keep the baseline and the range", async () => {
  const page = await site.withFiles(LARGE);
  await chooseBaseline(page, SMALL);
  await assertYoungGenerationsCompared(page);
  await typeInto(page, "From", "10s");
  await page.waitForURL(/from=10000/);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Add files" }).click(),
  ]);
  await chooser.setFiles(fixture("chakra/small.txt"));
  const runs = page.getByRole("combobox", { name: "Run", exact: true });
  await runs.waitFor();
  assert.match((await ready(page)).url(), /from=10000/);
  assert.match(await page.locator("#compare").innerText(), /young16m/);
  await page.goBack();
  await runs.waitFor({ state: "detached" });
  assert.match(await (await ready(page)).locator("#compare").innerText(), /young16m/);
});

test("another run of the baseline can be picked", async () => {
  const page = await site.withFiles(LARGE);
  await chooseBaseline(page, [SMALL, fixture("v8/node20-nvp.log")]);
  await comparedBecomes(page, "pause_count.baseline", 227);
  await page.getByLabel("Baseline run").selectOption({ index: 1 });
  await page.getByText("The runtimes differ, V8 and HotSpot").waitFor();
});

test("names that hold markup stay text", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const arena = (allocated_bytes) =>
    [{ gclens: 1 }, { ev: "arena_begin", id: 1, name }, { ev: "arena_add", id: 1, allocated_bytes }]
      .map((line) => `${JSON.stringify(line)}\n`)
      .join("");
  const page = await site.withFiles(textFile("after.jsonl", arena(4096)));
  await chooseBaseline(page, textFile(`${name}.jsonl`, arena(1024)));
  await comparedBecomes(page, "arena_bytes.baseline", 1024);
  assert.deepEqual(await tableRows(page, "Arenas, by change"), [[name, "1 KiB", "4 KiB", "+3 KiB"]]);
  assert.equal(await page.locator("#compare img").count(), 0);
});
