// The page as the release build of the command serves and saves it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { fixture, GCLENS, ready, scratch, stat, useSite } from "./support.js";

const site = useSite();
const G1 = fixture("hotspot/jdk17-g1-basic.log");

function view(t, files, input = "") {
  const { server, address } = site.view(t, files);
  server.stdin.end(input);
  return address;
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
  const saved = join(scratch(t), "report.html");
  assert.equal(spawnSync(GCLENS, ["report", "--html", saved, G1]).status, 0);
  const page = await ready(await site.open(pathToFileURL(saved).href, { offline: true }));
  assert.equal(await stat(page, "pauses.count"), 118);
  const { stdout } = spawnSync(GCLENS, ["report", "--json", saved]);
  assert.equal(JSON.parse(stdout).runs[0].pauses.count, 118);
});

test("standard input leaves no temporary file, even while it is served", async (t) => {
  for (const flags of [[], ["--follow"]]) {
    const folder = scratch(t);
    const { server, address } = site.view(t, [...flags, "-"], { env: { TMPDIR: folder } });
    server.stdin.end(readFileSync(G1));
    await ready(await site.open((await address).href));
    assert.deepEqual(readdirSync(folder), []);
    server.kill("SIGINT");
    await once(server, "exit");
    assert.deepEqual(readdirSync(folder), []);
  }
});

test("out of descriptors, the server sleeps, and then answers again", {
  skip: process.platform !== "linux",
}, async (t) => {
  const command = ["sh", "-c", 'ulimit -n 16 && exec "$0" "$@"', GCLENS];
  const { server, address } = site.view(t, [G1], { command });
  const url = await address;
  const idle = Array.from({ length: 30 }, () => connect(url.port, url.hostname));
  while (readdirSync(`/proc/${server.pid}/fd`).length < 16) await sleep(20);
  // A loop that spins is never found asleep.
  const isAsleep = () => readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1][0] === "S";
  for (let tries = 0; !isAsleep(); tries++) {
    assert.ok(tries < 100, "the server spins");
    await sleep(20);
  }
  for (const socket of idle) socket.destroy();
  assert.equal(await status(url, url.pathname), 200);
});
