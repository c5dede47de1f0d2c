// What a visit downloads, and what works without a network.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PART_NAMES } from "../../www/engine/parts.js";
import {
  chooseWith,
  DIST,
  downloaded,
  fixture,
  GCLENS,
  jsonOf,
  linkOf,
  listen,
  openFiles,
  press,
  ready,
  scratch,
  serveSite,
  shows,
  stat,
  tooltipAt,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const G1 = fixture("hotspot/jdk17-g1-basic.log");
const SHOP = fixture("findings/jdk17-g1-shop.log.gz");
const JFR = fixture("jfr/jdk17-g1-default.jfr.gz");
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css" };

/** Serves the site, and notes each file that is asked for. `hold` keeps an answer back. */
async function watched(t, hold = () => {}) {
  const asked = new Set();
  const server = await listen(async ({ url }, response) => {
    const name = url.slice(1) || "index.html";
    if (!existsSync(join(DIST, name))) return response.writeHead(404).end();
    await hold(name);
    asked.add(name);
    response.writeHead(200, { "Content-Type": TYPES[name.split(".").pop()] ?? "application/octet-stream" });
    response.end(readFileSync(join(DIST, name)));
  });
  t.after(server.close);
  site.allowedOrigins.push(server.origin);
  const size = (name) => gzipSync(readFileSync(join(DIST, name)), { level: 9 }).length;
  return {
    url: `${server.origin}/`,
    asked,
    close: server.close,
    parts: () => [...asked].flatMap((name) => /engine\.(\w+)\.wasm$/.exec(name)?.[1] ?? []).sort(),
    kilobytes: () => [...asked].reduce((sum, name) => sum + size(name), 0) / 1000,
  };
}

test("the empty page is whole before the engine comes, and a file waits for that", async (t) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const host = await watched(t, (name) => name.endsWith(".wasm") && released);
  const page = await site.open(host.url);
  await page.getByText("-Xlog:gc").first().waitFor();
  await page.locator("input[type=file]").setInputFiles(G1);
  await page.locator("main[data-state=loading]").waitFor();
  assert.ok(host.asked.size <= 8 && host.kilobytes() <= 100, `${host.kilobytes()} KB: ${[...host.asked]}`);
  release();
  assert.equal(await stat(await ready(page), "pauses.count"), 118);
});

const linkTo = (host, path) => String(spawnSync(GCLENS, ["link", "--base", host.url, path]).stdout).trim();

test("a link fetches no reader, and only the sections that it has", async (t) => {
  const host = await watched(t);
  const open = async (path) => ready(await site.open(linkTo(host, path)));
  const page = await open(SHOP);
  await tooltipAt(page, "timeline", 0.5, 0.3);
  assert.deepEqual([host.parts(), host.asked.size <= 12], [["link"], true]);
  assert.ok(host.kilobytes() <= 800, `${host.kilobytes()} KB for a shortened report`);
  assert.equal(await stat(await open(G1), "pauses.count"), 118);
  assert.deepEqual([host.parts(), host.asked.size <= 12], [["analysis", "link"], true]);
  assert.ok(host.kilobytes() <= 1000, `${host.kilobytes()} KB for a whole trace`);
  await open(fixture("dhat/valgrind-small.json"));
  assert.deepEqual(host.parts(), ["analysis", "link", "memory"]);
  assert.match(await linkOf(page), /#r=gc2/);
  assert.equal(await stat(page, "pauses.count"), 149);
});

test("a HotSpot log fetches no other reader, and is not read again to be shared", async (t) => {
  const host = await watched(t);
  const page = await site.open(host.url);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.method === "load") window.loaded?.push(message.argument.map(({ name }) => name).join());
      post.call(this, message);
    };
  });
  const others = [
    "findings/jdk8-cms-leak.log.gz",
    "hotspot/jdk21-g1-stdout.log",
    "hotspot/jdk25-g1-uptimenanos.log",
  ].map(fixture);
  const pods = join(scratch(t), "pods.tar");
  spawnSync("tar", ["-cf", pods, "-C", fixture("fleet"), "."]);
  await shows(await openFiles(page, pods), "#fleet", "outlier");
  for (const log of [...others, SHOP]) await openFiles(page, log);
  assert.equal(await stat(page, "pauses.count"), 149);
  await typeInto(page, "Go to", "20s");
  assert.deepEqual(host.parts(), ["analysis", "log"]);
  assert.ok(host.kilobytes() <= 1200, `${host.kilobytes()} KB for a log`);
  await page.evaluate(() => Object.assign(window, { loaded: [] }).loaded);
  await linkOf(page);
  for (const name of ["Figures as JSON", "Report as one HTML file"]) {
    await press(page, "Export");
    await downloaded(page, () => press(page, name));
  }
  await press(page, "Save Timeline");
  await downloaded(page, () => press(page, "SVG"));
  await chooseWith(page, "Add files", fixture("requests/shop-g1.jtl.gz"));
  await shows(page, "#requests", "slow");
  await chooseWith(page, "Compare", G1);
  await page.locator("#compare table").first().waitFor({ state: "attached" });
  await linkOf(page);
  assert.deepEqual(host.parts(), ["analysis", "log", "share"]);
  assert.deepEqual(await page.evaluate(() => window.loaded), [
    "jdk17-g1-shop.log.gz,shop-g1.jtl.gz",
    "jdk17-g1-basic.log",
  ]);
});

test("an open log can be shared after its server has gone", async (t) => {
  const host = await watched(t);
  const page = await site.open(host.url);
  await page.clock.install();
  await page.reload();
  await openFiles(page, G1);
  const fetched = page.waitForEvent("requestfinished", (it) => it.url().endsWith("engine.share.wasm"));
  await page.clock.fastForward(20_000);
  await fetched;
  host.close();
  assert.match(await linkOf(page), /#r=gc/);
});

test("another runtime's log fetches the readers of text, and a recording the rest", async (t) => {
  const host = await watched(t);
  const page = await site.open(host.url);
  for (const [path, parts] of [
    [fixture("findings/go1.26-leak.log.gz"), ["analysis", "formats", "log", "memory"]],
    [JFR, ["analysis", "binary", "formats", "log", "memory"]],
  ]) {
    await openFiles(page, path);
    assert.equal(await stat(page, "pauses.count"), jsonOf("report", path).runs[0].pauses.count);
    assert.deepEqual(host.parts(), parts);
  }
});

test("an idle page keeps every reader for a visit without a network", async (t) => {
  const host = await serveSite();
  t.after(host.close);
  site.allowedOrigins.push(host.origin);
  const page = await site.open(host.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.clock.install();
  await page.reload();
  await openFiles(page, G1);
  await page.clock.fastForward(20_000);
  const keptParts = () =>
    page.evaluate(async () => {
      const kept = await (await caches.open((await caches.keys())[0])).keys();
      return kept.filter(({ url }) => url.endsWith(".wasm")).length;
    });
  for (let tries = 0; (await keptParts()) <= PART_NAMES.length; tries++) {
    assert.ok(tries < 100, `${await keptParts()} parts are kept`);
    await page.waitForTimeout(100);
  }
  host.close();
  await page.goto(host.url);
  await openFiles(page, JFR);
  assert.equal(await stat(page, "pauses.count"), jsonOf("report", JFR).runs[0].pauses.count);
});

test("a second visit works offline, and takes up a new release whole", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "gclens-"));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(DIST, folder, { recursive: true });
  const host = await serveSite(folder);
  t.after(host.close);
  site.allowedOrigins.push(host.origin);
  const page = await site.open(host.url);
  const kept = () =>
    page.evaluate(async () => {
      const lists = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
      return (await Promise.all(lists)).flat().map(({ url }) => url);
    });
  const visit = async (isDone) => {
    await page.goto(host.url);
    await openFiles(page, G1);
    assert.equal(await stat(page, "pauses.count"), 118);
    for (let tries = 0; !isDone(await kept()); tries++) {
      assert.ok(tries < 100, `kept: ${await kept()}`);
      await page.waitForTimeout(100);
    }
  };
  const holds = (release) => (urls) =>
    ["page.js", "engine.wasm", "engine.log.wasm"].every((name) =>
      urls.includes(`${host.url}${release}/${name}`),
    );
  const [, old] = /"(\w+)\/page\.js"/.exec(readFileSync(join(folder, "index.html"), "utf8"));
  await visit(holds(old));

  renameSync(join(folder, old), join(folder, "0000new0"));
  for (const name of ["index.html", "worker-offline.js"]) {
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll(old, "0000new0"));
  }
  await visit((urls) => holds("0000new0")(urls) && !urls.join().includes(old));

  host.close();
  await visit(() => true);
  assert.ok(await page.locator('script[src="0000new0/page.js"]').count());
});
