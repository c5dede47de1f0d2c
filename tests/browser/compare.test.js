import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertDrawn,
  chooseWith,
  downloaded,
  fixture,
  linkOf,
  press,
  ready,
  reloaded,
  shows,
  stat,
  tableRows,
  textFile,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const [SMALL, LARGE] = [fixture("compare/young16m-a.log"), fixture("compare/young256m.log")];

const chooseBaseline = (page, files) => chooseWith(page, "Compare", files);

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

test("a range and a filter cut both runs", async () => {
  const page = await site.withFiles(SMALL);
  await chooseBaseline(page, SMALL);
  await comparedBecomes(page, "pause_count.baseline", 227);
  await typeInto(page, "To", "5s");
  await shows(page, "#compare", "Both runs from");
  const count = await stat(page, "pauses.count");
  assert.ok(count < 227);
  await comparedBecomes(page, "pause_count.baseline", count);
  assert.match(await page.locator("#compare").innerText(), /No figure changed[\s\S]*The loads are equal/);

  await chooseBaseline(page, fixture("hotspot/jdk17-g1-basic.log"));
  await shows(page, "#compare", "jdk17-g1-basic");
  await typeInto(page, "From", "30s");
  await shows(page, "#compare", "The range holds nothing of the baseline");
  assert.ok(await page.getByRole("table", { name: "Compared figures" }).isHidden());
});

test("a comparison leaves the page whole: as Markdown, JSON and CSV, in print, and on a phone", async () => {
  const page = await site.withSample("comparison");
  const exported = async (name) => {
    await press(page, "Export");
    return String(await downloaded(page, () => press(page, name)));
  };
  assert.match(
    await exported("Summary as Markdown"),
    /Baseline: HotSpot, G1, 227 pauses[\s\S]*\| 2\.69 s \| 220 ms \|/,
  );
  const { comparison, runs } = JSON.parse(await exported("Figures as JSON"));
  assert.deepEqual(
    [comparison.figures.find(({ name }) => name === "pause_count").baseline, runs[0].pauses.count],
    [227, 13],
  );
  assert.match(
    String(await downloaded(page, () => press(page, "Save Compared figures as CSV"))),
    /,2690\.204,220\.053,.*,ms\r/,
  );

  await page.getByRole("textbox", { name: "Baseline name" }).fill("16 MiB young");
  const phone = await ready(await site.open(await linkOf(page), { viewport: { width: 360, height: 740 } }));
  assert.match(await phone.locator("#compare").innerText(), /Baseline: 16 MiB young[\s\S]*\blower\b/);

  await page.emulateMedia({ media: "print" });
  const [left, right] = await Promise.all(
    ["percentiles", "mmu"].map((name) => page.locator(`[data-chart=compare-${name}]`).boundingBox()),
  );
  assert.ok(left.x + left.width <= right.x, "the curves stand side by side");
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
  await page.goBack();
  await assertYoungGenerationsCompared(page);
});

test("reload, Add files and Back keep the baseline and the range", async () => {
  const page = await site.withFiles(LARGE);
  await chooseBaseline(page, SMALL);
  await assertYoungGenerationsCompared(page);
  await typeInto(page, "From", "10s");
  await page.waitForURL(/from=10000/);
  assert.match(await (await reloaded(page)).locator("#compare").innerText(), /young16m/);
  await chooseWith(page, "Add files", fixture("chakra/small.txt"));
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
