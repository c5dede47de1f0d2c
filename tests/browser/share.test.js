// What is shared opens in a fresh context with the same figures.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertDrawn,
  fixture,
  linkOf,
  outcome,
  paste,
  press,
  ready,
  shows,
  stat,
  stats,
  textFile,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const folder = mkdtempSync(join(tmpdir(), "gclens-"));
after(() => rmSync(folder, { recursive: true }));

const LONG_TRACE = fixture("hotspot/jdk25-shenandoah-generational.log");
const KINDS = [
  ["hotspot/jdk25-shenandoah-generational.log", "timeline"],
  ["spidermonkey/js102-incremental-resets.log", "timeline"],
  ["chakra/three-threads.txt", "arenas"],
  ["openj9-freelist/mixed-stderr.txt", "free-lists"],
  ["nmt/jdk17-g1-direct-leak-series.txt", "native"],
  ["mmgc/small.txt", "allocations"],
];

async function share(page, form) {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  if (form) await page.getByRole("button", { name: form, exact: true }).click();
}

let saves = 0;
async function savedFileOf(page) {
  await share(page, "HTML file");
  const download = page.waitForEvent("download", { timeout: 120_000 });
  await page.getByRole("button", { name: "Save HTML file" }).click();
  const path = join(folder, `${saves++}.html`);
  await (await download).saveAs(path);
  await page.keyboard.press("Escape");
  return path;
}

const openOffline = async (path) => ready(await site.open(pathToFileURL(path).href, { offline: true }));

for (const [trace, chart] of KINDS) {
  test(`${trace} has the same figures in a link, and offline in a file`, async () => {
    const page = await site.withFiles(fixture(trace));
    const [figures, link] = [await stats(page), await linkOf(page)];
    assert.ok(link.length <= 2000 && Object.keys(figures).length > 0);
    for (const copy of [await ready(await site.open(link)), await openOffline(await savedFileOf(page))]) {
      assert.deepEqual(await stats(copy), figures);
      await assertDrawn(copy, chart);
    }
  });
}

test("a view survives a short link, a paste, a saved file and saving that again", async () => {
  const page = await site.withFiles(LONG_TRACE);
  const all = await stat(page, "pauses.count");
  await page.goto(`${page.url()}&from=1000&to=9000&event=pauses.60&section=timeline`);
  await page.locator(`[data-stat="pauses.count"]:not([data-value="${all}"])`).waitFor();
  const heading = (page) =>
    page
      .locator(".inspector")
      .getByText(/\d [mµ]s/)
      .first()
      .innerText();
  const [figures, pause, link] = [await stats(page), await heading(page), await linkOf(page)];

  const pasted = await site.open();
  await paste(pasted, `Have a look: [report](${link.replace(site.url, "https://example.com/")})`);
  await ready(pasted);
  assert.match(
    await pasted.locator(".shared-banner").textContent(),
    new RegExp(`of ${figures["pauses.count"]} pauses`),
  );
  const saved = await openOffline(await savedFileOf(page));
  for (const copy of [pasted, saved, await openOffline(await savedFileOf(saved))]) {
    assert.deepEqual(await stats(copy), figures);
    assert.match(copy.url(), /from=1000&to=9000/);
    assert.equal((await heading(copy)).match(/[\d.]+ [mµ]s/)[0], pause.match(/[\d.]+ [mµ]s/)[0]);
  }
  assert.match(await linkOf(saved), /^#r=gc2/);
});

test("a detailed link holds every row, and a short one says that it does not", async () => {
  const page = await site.withFiles(LONG_TRACE);
  const all = await stat(page, "pauses.count");
  const detailed = await ready(await site.open(`${await linkOf(page, "Detailed link")}&from=9000`));
  assert.ok((await stat(detailed, "pauses.count")) < all);
  assert.equal(await detailed.locator(".shared-banner").count(), 0);
  const short = await ready(await site.open(`${await linkOf(page)}&from=9000`));
  assert.equal(await stat(short, "pauses.count"), all);
  assert.match(await short.locator(".shared-banner").innerText(), /of the whole run/);
});

test("a hosted copy is remembered, and only if it is http or https", async () => {
  const page = await site.withFiles(LONG_TRACE);
  await share(page);
  await page.getByText("others cannot click this link").waitFor();
  await page.getByLabel("Hosted copy").fill("javascript:alert(1)");
  await page.getByText("An address starts with").waitFor();
  await page.getByLabel("Hosted copy").fill("https://example.com/gclens/");
  await page.keyboard.press("Escape");
  assert.match(await linkOf(page), /^https:\/\/example\.com\/gclens\/#r=gc2/);
});

test("markup in a name stays text, and the file's name is shared only when ticked", async () => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const log = `[1.000s][info][gc] GC(0) Pause Young (Normal) (${markup.replace("(1)", "")}) 6M->2M(96M) 1.000ms\n`;
  const page = await site.withFiles(textFile("secret.log", log));
  const saved = await openOffline(await savedFileOf(page));
  assert.match(await saved.locator("main").innerText(), /<img src=x/);
  assert.doesNotMatch(await saved.locator("body").innerText(), /secret/);
  assert.equal(await saved.locator("main img").count(), 0);

  await share(page);
  await page.getByLabel("Include command lines").check();
  const named = await ready(await site.open(await page.locator("[data-share-link]").inputValue()));
  assert.equal(await named.locator("h1").innerText(), "secret.log");
});

test("a stored link opens, and says so when it is cut", async () => {
  const link = readFileSync(fixture("share/shenandoah-short.txt"), "utf8").trim();
  await assertDrawn(await ready(await site.open(link)), "pause-histogram");
  const cut = await site.open(link.slice(0, 900));
  assert.equal(await outcome(cut), "failed");
  assert.match(await cut.getByRole("alert").innerText(), /cut short/);
});

test("a short link says whether it leaks, offers no filter, and names its range at any zoom", async () => {
  const sender = await site.withFiles(fixture("findings/jdk21-g1-steady.log.gz"));
  await shows(await ready(await site.open(await linkOf(sender))), ".leak-answer", /^No\./);

  await typeInto(sender, "From", "5s");
  await sender.waitForURL(/from=5000/);
  const page = await ready(await site.open(await linkOf(sender)));
  await page.locator(".shared-banner").waitFor();
  const legend = page.getByRole("group", { name: "Series of Timeline" });
  assert.match(await legend.innerText(), /Young/);
  assert.equal(await legend.getByRole("switch", { name: "Young" }).count(), 0);
  await press(page, "Reset zoom");
  await page.waitForURL((url) => !url.hash.includes("from="));
  assert.match(await page.locator("#verdict h2").innerText(), /in the selected range/);
});

test("the name of an event stream stays out of a link", async () => {
  const events = [
    { gclens: 1, name: "db-7.corp" },
    { ev: "slice_begin", t: 1 },
    { ev: "slice_end", t: 2 },
  ];
  const sender = await site.withFiles(
    textFile("a.jsonl", events.map((it) => `${JSON.stringify(it)}\n`).join("")),
  );
  assert.match(await sender.locator("body").innerText(), /db-7/);
  const page = await ready(await site.open(await linkOf(sender)));
  assert.doesNotMatch(await page.locator("body").textContent(), /db-7/);
});
