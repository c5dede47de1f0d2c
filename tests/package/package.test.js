// The npm package, packed from dist/ and installed in an empty folder outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  createReadStream,
  mkdirSync,
  mkdtempSync,
  openAsBlob,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, launchChromium, ROOT, ready, serveSite, stat } from "../browser/support.js";

const NATIVE = process.env.GCLENS ?? join(ROOT, "target/release/gclens");
const [SMALL, LARGE] = [fixture("compare/young16m-a.log"), fixture("compare/young256m.log")];
const [SHOP, REQUESTS] = [fixture("findings/jdk17-g1-shop.log.gz"), fixture("requests/shop-g1.jtl.gz")];

const scratch = mkdtempSync(join(tmpdir(), "gclens-package-"));
const project = join(scratch, "project");
const BIN = join(project, "node_modules/.bin/gclens");
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8", stdio: "pipe" });
const native = (...args) => run(NATIVE, ...args);
const input = (name) => ({ name, data: readFileSync(name) });
let gclens;
let browser;

before(async () => {
  mkdirSync(project);
  const archive = run("node", join(ROOT, "npm/pack.js"), join(ROOT, "dist"), scratch).trim();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", archive);
  writeFileSync(join(project, "entry.js"), 'export * from "gclens";');
  gclens = await import(pathToFileURL(join(project, "entry.js")));
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

test("it exports four functions and depends on nothing", () => {
  assert.deepEqual(Object.keys(gclens), ["analyze", "chart", "compare", "link"]);
  const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json")));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/gclens"]);
});

test("analyze gives the command's JSON, with the same options", async () => {
  const requests = { requests: [input(REQUESTS)], slow: "40ms", requestsStamp: "START", requestsShift: -1 };
  for (const [path, options, flags] of [
    [SMALL, undefined, []],
    [SMALL, { from: "10s", to: 30000, mmu: [20, "1s"] }, ["--from=10s", "--to=30000", "--mmu=20,1s"]],
    [
      SMALL,
      { pauseGoal: 5, limit: "1GiB", title: "A", run: 1 },
      ["--pause-goal=5", "--limit=1GiB", "--title=A"],
    ],
    [
      SHOP,
      requests,
      ["--requests", REQUESTS, "--slow=40ms", "--requests-stamp=START", "--requests-shift=-1"],
    ],
    [fixture("events/every-event.jsonl"), { countStalls: true, countSafepoints: false }, ["--count-stalls"]],
    [fixture("jfr/jdk17-g1-default.jfr.gz"), {}, []],
  ]) {
    assert.deepEqual(
      await gclens.analyze([input(path)], options),
      JSON.parse(native("--json", path, ...flags)),
    );
  }
});

test("bytes, text, blobs and streams give the same report, also at once", async () => {
  const bytes = readFileSync(LARGE);
  const forms = [
    bytes,
    new Uint8Array(bytes).buffer,
    String(bytes),
    await openAsBlob(LARGE),
    createReadStream(LARGE, { highWaterMark: 999 }),
    Readable.toWeb(createReadStream(LARGE)),
  ];
  const reports = await Promise.all(forms.map((data) => gclens.analyze([{ name: LARGE, data }])));
  assert.deepEqual(reports, Array(forms.length).fill(JSON.parse(native("--json", LARGE))));
});

test("a stream is taken chunk by chunk, and none is kept", async () => {
  const reused = Buffer.alloc(100);
  async function* data() {
    for (let second = 1; second <= 500; second++) {
      const line = `[${second}.000s][info][gc] GC(${second}) Pause Young (Normal) 6M->2M(96M) 2.000ms\n`;
      yield reused.subarray(0, reused.write(line));
    }
  }
  const { runs } = await gclens.analyze([{ name: "gc.log", data: data() }]);
  assert.deepEqual([runs[0].pauses.count, runs[0].pauses.total_ms], [500, 1000]);
});

test("a comparison, a link and a chart are the command's", async () => {
  assert.deepEqual(
    await gclens.compare([input(SMALL)], [input(LARGE)], { from: "5s" }),
    JSON.parse(native("compare", "--json", SMALL, LARGE, "--from=5s")),
  );
  const link = await gclens.link([input(LARGE)], { base: "https://example.org/gc/" });
  assert.match(link, /^https:\/\/example\.org\/gc\/#/);
  assert.deepEqual(
    JSON.parse(native("--json", link)).runs[0].pauses,
    JSON.parse(native("--json", LARGE)).runs[0].pauses,
  );
  assert.equal(await gclens.chart([input(LARGE)], "mmu"), native(LARGE, "--svg=-", "--chart=mmu"));
});

test("an error names the file and the line, and does not spoil the next call", async () => {
  async function* broken() {
    yield readFileSync(LARGE);
    throw new Error("connection lost");
  }
  const later = { name: "new.jsonl", data: '\n{"gclens":99}\n' };
  const missing = createReadStream(join(scratch, "missing"));
  for (const [files, options, expected] of [
    [[input(LARGE), { name: "missing", data: missing }], {}, { file: "missing", message: /ENOENT/ }],
    [[later], {}, { name: "Error", file: "new.jsonl", line: 2, message: /^new\.jsonl:2: / }],
    [[{ name: "notes.txt", data: "hello\n" }], {}, { file: "notes.txt" }],
    [[{ name: "cut.log", data: broken() }], {}, { file: "cut.log", message: "cut.log: connection lost" }],
    [[{ name: "odd", data: { a: 1 } }], {}, { file: "odd", message: /not bytes/ }],
    [[input(LARGE)], { requests: [{ name: "r.csv", data: "a,b\n" }] }, { file: "r.csv" }],
    [[input(LARGE)], { from: "soon" }, { message: /^from: .*soon/ }],
    [[input(LARGE)], { form: "1s" }, { name: "TypeError", message: /no option "form"/ }],
    [[input(LARGE)], { countStalls: "false" }, { name: "TypeError" }],
    [[LARGE], {}, { name: "TypeError", message: /files are a list/ }],
  ]) {
    await assert.rejects(gclens.analyze(files, options), expected);
    assert.equal((await gclens.analyze([input(LARGE)])).runs[0].pauses.count, 13);
  }
});

test("tsc accepts right use and refuses wrong use, without skipping the package's types", () => {
  const source = `
    import { analyze, chart, compare, link, type Report } from "gclens";
    const files = [{ name: "gc.log", data: new Blob([]) }];
    const report: Report = await analyze(files, { from: "1m", mmu: [20, "1s"], requests: files });
    export const longest: number | undefined = report.runs[0].pauses?.max_ms;
    export const texts: string[] = [await link(files), await chart(files, "mmu"), (await compare(files, files)).headline];
    // @ts-expect-error
    await analyze(files, { requestsUnit: "days" });
    // @ts-expect-error
    report.runs[0].pauses.count;`;
  writeFileSync(join(project, "use.ts"), source);
  const flags = "--noEmit --strict --target es2022 --module nodenext use.ts".split(" ");
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), flags, { cwd: project });
  assert.equal(status, 0, String(stdout));
});

test("the page of the docs counts the pauses of a chosen file", async (t) => {
  const readme = readFileSync(join(project, "node_modules/gclens/README.md"), "utf8");
  writeFileSync(join(project, "index.html"), /```html\n(.*?)```/s.exec(readme)[1]);
  const server = await serveSite(project);
  t.after(server.close);
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.setInputFiles("input", LARGE);
  await page.getByText("13 pauses").waitFor();
});

test("npx gclens prints what the native command does", () => {
  assert.equal(run("npx", "--offline", "gclens", LARGE), native(LARGE));
  for (const args of [
    ["report", SHOP, "--requests", REQUESTS, "--requests-shift", "-1ms"],
    ["--json", fixture("compare")],
    ["compare", SMALL, LARGE],
    [native("link", LARGE).trim()],
    ["--version"],
  ]) {
    assert.equal(run(BIN, ...args), native(...args));
  }
  for (const args of [["missing.log"], ["check", LARGE], [LARGE, "--jsno"], ["compare", LARGE]]) {
    const { status, stdout, stderr } = spawnSync(BIN, args, { cwd: project, encoding: "utf8" });
    assert.deepEqual([status, stdout, stderr.startsWith("gclens: ")], [2, "", true]);
  }
});

test("on a terminal it prints the same screen", { skip: process.platform !== "linux" }, () => {
  const screen = (program) =>
    run("script", "-qec", `stty cols 80 rows 24; NO_COLOR=1 '${program}' '${SHOP}'`, "/dev/null");
  assert.match(screen(BIN), /Verdict: .*█/s);
  assert.equal(screen(BIN), screen(NATIVE));
});

test("npx gclens view shows a file and a pipe, to its own address only", async (t) => {
  const server = spawn(BIN, ["view", "--no-open", LARGE, "-"]);
  t.after(() => server.kill());
  server.stdin.end(readFileSync(SMALL));
  const url = new URL((await once(createInterface(server.stdout), "line"))[0]);
  assert.match(url.href, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/#served$/);
  const page = await browser.newPage();
  await page.goto(url.href);
  await ready(page);
  assert.equal(await stat(page, "pauses.count"), 13);

  for (const [index, path] of [LARGE, SMALL].entries()) {
    const rest = await fetch(new URL(`served/${index}`, url), { headers: { Range: "bytes=100-" } });
    assert.deepEqual([rest.status, await rest.text()], [206, String(readFileSync(path).subarray(100))]);
  }
  const status = async (path, headers) => {
    const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), "response");
    return response.resume().statusCode;
  };
  assert.equal(await status(`${url.pathname}served/0`, { Host: `example.org:${url.port}` }), 403);
  for (const path of ["/served/0", `/${"0".repeat(32)}/served/0`, `${url.pathname}../package.json`]) {
    assert.equal(await status(path), 404);
  }
});
