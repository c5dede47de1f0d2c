// Large files: read on several cores, and shown while they load.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertDrawn,
  fixture,
  jsonOf,
  openFiles,
  pretendCores,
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

/** A page, and a list of the parts and files that its worker has begun, taken and refused. */
async function onFourCores() {
  const page = await site.open("", { serviceWorkers: "block" });
  const watch = () => {
    const { prototype } = wasm_bindgen.Session;
    for (const method of ["append_part", "adopt_file"]) {
      const take = prototype[method];
      prototype[method] = function (parsed) {
        const isTaken = take.call(this, parsed);
        console.log(isTaken ? method : "refused");
        return isTaken;
      };
    }
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.method.startsWith("parse_")) console.log(message.argument[0].name);
      post.call(this, message);
    };
  };
  await pretendCores(page, 4, watch);
  const steps = [];
  page.on("console", (message) => steps.push(message.text()));
  await page.reload();
  return { page, steps };
}

test("a log that is read in parts has the same figures and lines in the page and the command", async (t) => {
  const path = join(scratch(t), "gc.log");
  writeFileSync(path, `${pauses(0, 100_000)}the program's own line\n${pauses(100_000, 260_000)}`);
  const [run] = jsonOf("report", path).runs;
  assert.deepEqual([run.pauses.count, run.longest_pauses[0].line], [260_000, 200_002]);
  const { page, steps } = await onFourCores();
  await openFiles(page, path);
  const taken = steps.filter((step) => step === "append_part").length;
  assert.ok(taken >= 10, `${taken} parts were taken`);
  assert.equal(await stat(page, "pauses.count"), 260_000);
  assert.equal(await stat(page, "pauses.total_ms"), run.pauses.total_ms);
  await page.getByRole("table", { name: "Longest pauses" }).locator("tbody tr").first().click();
  await shows(page, ".inspector", "GC(200000) Pause Young");
});

test("separate logs are parsed side by side, with other files between them", async (t) => {
  const folder = scratch(t);
  const rotated = [0, 1, 2, 3].map((at) => [`gc.log.${at}`, pauses(at * 45_000, (at + 1) * 45_000)]);
  const files = rotated.toSpliced(2, 0, ["gc.log.1.txt", "no trace\n".repeat(200_000)]);
  const paths = files.map(([name]) => join(folder, name));
  for (const [at, path] of paths.entries()) writeFileSync(path, files[at][1]);
  const [run] = jsonOf("report", ...paths).runs;
  const { page, steps } = await onFourCores();
  await openFiles(page, paths);
  assert.deepEqual([run.pauses.count, await stat(page, "pauses.count")], [180_000, 180_000]);
  assert.equal(await stat(page, "pauses.total_ms"), run.pauses.total_ms);
  assert.ok(steps.slice(0, steps.indexOf("append_part")).includes("gc.log.1"), steps.join());
  assert.ok(steps.lastIndexOf("adopt_file") > steps.lastIndexOf("gc.log.3") && !steps.includes("refused"));
  await page.getByRole("table", { name: "Longest pauses" }).locator("tbody tr").first().click();
  await shows(page, ".inspector", "Pause Young (Normal) (G1 Evacuation Pause) 4");
});

test("files of any format, packed or not, are parsed by other workers as the command parses them", async (t) => {
  const folder = scratch(t);
  const [first, large] = ["first.log", "large.log"].map((name) => join(folder, name));
  writeFileSync(first, pauses(0, 100));
  writeFileSync(large, pauses(500_000, 600_000));
  const others = [
    "findings/jdk8-cms-leak.log.gz",
    "go/go1.26-forced-with-app-output.log",
    "jfr/jdk17-g1-default.jfr.gz",
    "openj9/balanced.xml",
    "dhat/valgrind-small.json",
    "nmt/jdk8-parallel-detail.txt",
  ].map(fixture);
  const paths = [first, ...others, large];
  const { page, steps } = await onFourCores();
  await openFiles(page, paths);
  assert.deepEqual(steps.slice(-7), Array(7).fill("adopt_file"));
  const expected = jsonOf("report", ...paths);
  const runs = page.getByRole("combobox", { name: "Run", exact: true });
  const shown = await runs.evaluate(({ selectedIndex }) => selectedIndex);
  assert.equal(await runs.getByRole("option").count(), expected.runs.length);
  assert.equal(await stat(page, "pauses.total_ms"), expected.runs[shown].pauses.total_ms);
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
