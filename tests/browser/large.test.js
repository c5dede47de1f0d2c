// Large files: read on several cores, and shown while they load.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertDrawn,
  jsonOf,
  openFiles,
  ready,
  scratch,
  serveSite,
  shows,
  stat,
  useSite,
} from "./support.js";

const site = useSite();

function pauses(from, to) {
  const line = (number) =>
    `[${(1 + number / 100).toFixed(3)}s][info][gc] GC(${number}) Pause Young (Normal) (G1 Evacuation Pause) ` +
    `${40 + (number % 9)}M->4M(64M) ${number === 200_000 ? 9 : 1 + (number % 7)}.${number % 10}05ms\n`;
  return Array.from({ length: to - from }, (_, index) => line(from + index)).join("");
}

test("a log that is read in parts has the same figures and lines in the page and the command", async (t) => {
  const path = join(scratch(t), "gc.log");
  writeFileSync(path, `${pauses(0, 100_000)}the program's own line\n${pauses(100_000, 260_000)}`);
  const [run] = jsonOf("report", path).runs;
  assert.deepEqual([run.pauses.count, run.longest_pauses[0].line], [260_000, 200_002]);
  const page = await site.open("", { serviceWorkers: "block" });
  const onFourCores = () => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });
    const { prototype } = wasm_bindgen.Session;
    const append = prototype.append_part;
    prototype.append_part = function (part) {
      const isTaken = append.call(this, part);
      console.log(isTaken ? "taken" : "refused");
      return isTaken;
    };
  };
  await page.context().route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${await response.text()}\n(${onFourCores})();` });
  });
  let taken = 0;
  page.on("console", (message) => {
    taken += message.text() === "taken";
  });
  await page.reload();
  await openFiles(page, path);
  assert.ok(taken >= 10, `${taken} parts were taken`);
  assert.equal(await stat(page, "pauses.count"), 260_000);
  assert.equal(await stat(page, "pauses.total_ms"), run.pauses.total_ms);
  await page.getByRole("table", { name: "Longest pauses" }).locator("tbody tr").first().click();
  await shows(page, ".inspector", "GC(200000) Pause Young");
});

test("the timeline so far is shown as partial, and ready means complete", async (t) => {
  let [sent, isSeen] = [0, false];
  const host = await serveSite(undefined, async (response) => {
    for (; !isSeen; sent += 10_000) {
      response.write(pauses(sent, sent + 10_000));
      await new Promise((resolve) => setTimeout(resolve, 60));
    }
    response.end();
  });
  t.after(host.close);
  site.allowedOrigins.push(host.origin);
  const page = await site.open(`${host.url}#url=gc.log`);
  await shows(page, "main[data-state=loading] [data-partial]", "Partial: about the first");
  isSeen = true;
  assert.equal(await stat(await ready(page), "pauses.count"), sent);
  assert.ok(await page.locator("[data-partial]").isHidden());
  await assertDrawn(page, "timeline");
});

test("a local file that is read faster than it is parsed is shown early too", async (t) => {
  const path = join(scratch(t), "gc.log");
  writeFileSync(path, pauses(0, 1_500_000));
  const page = await site.open();
  await page.evaluate(() => {
    const [preview, bar] = ["[data-partial]", ".progress progress"].map((it) => document.querySelector(it));
    new MutationObserver(() => {
      if (!preview.hidden) window.shownAt ??= bar.value;
    }).observe(preview, { attributeFilter: ["hidden"] });
  });
  await openFiles(page, path);
  const shownAt = await page.evaluate(() => window.shownAt);
  assert.ok(shownAt < 0.75, `shown with ${shownAt} of the file read`);
});
