import assert from "node:assert/strict";
import { test } from "node:test";
import { assertDrawn, ready, tableRows, textFile, tooltipAt, typeInto, useSite } from "./support.js";

const site = useSite();

const REPORT = `Native Memory Tracking:

Total: reserved=900MB, committed=500MB
- Java Heap (reserved=512MB, committed=400MB)
- <img src=x> (reserved=388MB, committed=100MB)

`;

const says = (page, text) => page.locator("#footprint").getByText(text).waitFor();
const parts = async (page) => (await tableRows(page, "Footprint by part")).map((row) => row.slice(0, 3));

test("the sample shows what fills its limit", async () => {
  const page = await site.open();
  await page.getByRole("button", { name: "Java in a container" }).click();
  await ready(page);
  await says(page, "774 MiB is resident, 99.2% of the 780 MiB limit");
  assert.equal(await page.getByRole("textbox", { name: "Memory limit" }).inputValue(), "780 MiB");
  assert.deepEqual((await parts(page)).slice(0, 5), [
    ["Committed but free heap", "239 MiB", "30.6%"],
    ["Live heap", "159 MiB", "20.4%"],
    ["Other", "120 MiB", "15.4%"],
    ["Free in malloc", "101 MiB", "12.9%"],
    ["Unexplained", "78.9 MiB", "10.1%"],
  ]);
  assert.match(await tooltipAt(page, "footprint", 0.1, 0.5), /Live heap.*166,723,584/s);
  await assertDrawn(page, "footprint");
});

test("typed sizes complete the bar, and a bad one changes nothing", async () => {
  const page = await site.withFiles([textFile("nmt.txt", REPORT)]);
  await says(page, "500 MiB is committed.");
  await typeInto(page, "Memory limit", "1GiB");
  await typeInto(page, "Resident size", "768m");
  await says(page, "768 MiB is resident, 75% of the 1 GiB limit");
  assert.deepEqual(await parts(page), [
    ["Java Heap", "400 MiB", "39.1%"],
    ["Unexplained", "268 MiB", "26.2%"],
    ["<img src=x>", "100 MiB", "9.77%"],
  ]);

  await typeInto(page, "Memory limit", "lots");
  await says(page, '"lots" is not a size such as 2GiB or 512m');
  assert.match(page.url(), /limit=1073741824&resident=805306368/);

  await typeInto(page, "Resident size", "300m");
  await says(page, "The parts exceed the resident size by 200 MiB");
  assert.equal((await parts(page)).length, 2);
});

test("a GC log alone has no footprint", async () => {
  const page = await site.withSample("g1-leak");
  assert.equal(await page.locator("#footprint").count(), 0);
});
