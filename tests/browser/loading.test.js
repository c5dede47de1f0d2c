// What a visit downloads, and what works without a network.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  fixture,
  GCLENS,
  linkOf,
  listen,
  openFiles,
  ROOT,
  ready,
  serveSite,
  stat,
  useSite,
} from "./support.js";

const site = useSite();
const DIST = process.env.GCLENS_SITE ?? join(ROOT, "dist");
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
    has: (part) => [...asked].some((name) => name.endsWith(part)),
    kilobytes: () => [...asked].reduce((sum, name) => sum + size(name), 0) / 1000,
  };
}

test("the empty page is whole before the engine comes, and a file waits for that", async (t) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const host = await watched(t, (name) => /\.(wasm|bin)$/.test(name) && released);
  const page = await site.open(host.url);
  await page.getByText("-Xlog:gc").first().waitFor();
  await page.locator("input[type=file]").setInputFiles(G1);
  await page.locator("main[data-state=loading]").waitFor();
  assert.ok(host.asked.size <= 8 && host.kilobytes() <= 100, `${host.kilobytes()} KB: ${[...host.asked]}`);
  release();
  assert.equal(await stat(await ready(page), "pauses.count"), 118);
});

test("a link fetches no reader, a log only those of text, and a recording the rest", async (t) => {
  const host = await watched(t);
  const open = async (path) =>
    ready(await site.open(String(spawnSync(GCLENS, ["link", "--base", host.url, path]).stdout).trim()));
  const page = await open(SHOP);
  assert.deepEqual([host.has("analysis.bin"), host.asked.size <= 12], [false, true]);
  assert.ok(host.kilobytes() <= 1650, `${host.kilobytes()} KB for a shortened report`);
  // That takes another part, and so another worker.
  assert.match(await linkOf(page), /#r=gc2/);
  assert.equal(await stat(page, "pauses.count"), 149);
  assert.equal(await stat(await open(G1), "pauses.count"), 118);
  assert.deepEqual([host.has("text.bin"), host.asked.size <= 12], [false, true]);
  assert.ok(host.kilobytes() <= 1950, `${host.kilobytes()} KB for a whole trace`);
  await openFiles(page, SHOP);
  assert.deepEqual([await stat(page, "pauses.count"), host.has("binary.bin")], [149, false]);
  assert.ok(host.kilobytes() <= 2400, `${host.kilobytes()} KB for a log`);
  await openFiles(page, JFR);
  const report = JSON.parse(spawnSync(GCLENS, ["report", "--json", JFR]).stdout);
  assert.equal(await stat(page, "pauses.count"), report.runs[0].pauses.count);
  assert.deepEqual([host.has("binary.bin"), host.has("package.bin")], [true, false]);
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
    ["page.js", "engine.wasm", "engine.text.bin"].every((name) =>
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
