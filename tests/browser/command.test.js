// The page as the release build of the command serves and saves it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, ROOT, ready, stat, useSite } from "./support.js";

const site = useSite();
const GCLENS = join(ROOT, "target/release/gclens");
const G1 = fixture("hotspot/jdk17-g1-basic.log");

async function view(t, files, input = "") {
  const server = spawn(GCLENS, ["view", "--no-open", ...files], {
    cwd: tmpdir(),
    stdio: ["pipe", "pipe", "ignore"],
  });
  t.after(() => server.kill());
  server.stdin.end(input);
  const [line] = await once(createInterface(server.stdout), "line");
  const url = new URL(line);
  site.allowedOrigins.push(url.origin);
  return url;
}

async function status({ hostname, port, host }, path, headers = { host }) {
  const [response] = await once(get({ hostname, port, path, headers }), "response");
  response.resume();
  return response.statusCode;
}

test("opens the named file, with its source lines", async (t) => {
  const page = await ready(await site.open((await view(t, [G1])).href));
  assert.equal(await stat(page, "pauses.count"), 118);
  await page.keyboard.press("l");
  assert.match(await page.locator(".source pre").innerText(), /GC\(59\) Pause Full .* 93\.599ms/);
});

test("opens standard input, and a folder", async (t) => {
  const piped = await site.open((await view(t, ["-"], readFileSync(G1))).href);
  assert.equal(await stat(await ready(piped), "pauses.count"), 118);
  const folder = await site.open((await view(t, [fixture("hotspot/jdk17-g1-rotated")])).href);
  assert.equal(await stat(await ready(folder), "pauses.count"), 71);
});

test("answers only on loopback, below its random path, under its own name", async (t) => {
  const [url, other] = [await view(t, [G1]), await view(t, [])];
  assert.equal(url.hostname, "127.0.0.1");
  assert.notEqual(url.pathname, other.pathname);
  assert.equal(await status(url, `${url.pathname}served/0`), 200);
  assert.equal(await status(url, `${url.pathname}served/0`, { host: `rebound.example:${url.port}` }), 403);
  for (const path of [
    "/",
    "/served/0",
    `${other.pathname}served/0`,
    `${url.pathname}served/1`,
    `${url.pathname}../Cargo.toml`,
  ]) {
    assert.equal(await status(url, path), 404, path);
  }
});

test("a missing file is an error before anything is served", () => {
  const { status, stdout, stderr } = spawnSync(GCLENS, ["view", "--no-open", "absent.log"], {
    encoding: "utf8",
  });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /absent\.log/);
});

test("a saved report opens offline, and the command reads it back", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "gclens-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const saved = join(folder, "report.html");
  assert.equal(spawnSync(GCLENS, ["report", "--html", saved, G1]).status, 0);
  const page = await ready(await site.open(pathToFileURL(saved).href, { offline: true }));
  assert.equal(await stat(page, "pauses.count"), 118);
  const { stdout } = spawnSync(GCLENS, ["report", "--json", saved]);
  assert.equal(JSON.parse(stdout).runs[0].pauses.count, 118);
});
