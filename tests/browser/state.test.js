// The page keeps what was opened, typed and picked: through Back, Forward, reload and Add files.

import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  chooseWith,
  fixture,
  linkOf,
  listen,
  outcome,
  paste,
  press,
  ready,
  reloaded,
  shows,
  stat,
  statBecomes,
  tableRows,
  textFile,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const folder = mkdtempSync(join(tmpdir(), "gclens-"));
after(() => rmSync(folder, { recursive: true }));
const G1 = fixture("hotspot/jdk17-g1-basic.log");
const ROTATED = readdirSync(fixture("hotspot/jdk17-g1-rotated")).map((name) =>
  fixture(`hotspot/jdk17-g1-rotated/${name}`),
);
const PASTED = "[1.000s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 1.000ms\n";

test("files and pastes come back after Back, reload and Forward, until they are forgotten", async () => {
  const page = await site.withFiles(G1);
  await typeInto(page, "To", "4s");
  await page.waitForURL(/to=4000/);
  await shows(page, ".scope", "Figures from");
  const count = await stat(page, "pauses.count");
  await paste(page, PASTED);
  await statBecomes(page, "pauses.count", 1);
  await page.getByRole("link", { name: "gclens" }).click();
  await page.reload();
  await page.goBack();
  await statBecomes(page, "pauses.count", 1);
  await page.goBack();
  await statBecomes(page, "pauses.count", count);
  assert.equal(await stat(await reloaded(page), "pauses.count"), count);
  await page.goForward();
  await statBecomes(page, "pauses.count", 1);

  await press(page, "Forget traces");
  await page.getByText("The browser keeps no traces now.").waitFor();
  await page.reload();
  assert.equal(await outcome(page), "failed");
  assert.match(await page.getByRole("alert").innerText(), /does not have, or no longer/);
});

test("a trace is dropped a day after its last use", async () => {
  const page = await site.withFiles(G1);
  await page.clock.setFixedTime(Date.now() + 25 * 3_600_000);
  await page.reload();
  assert.equal(await outcome(page), "failed");
  assert.ok(await page.getByRole("button", { name: "Forget traces" }).isHidden());
});

test("Add files keeps the open pause though its number moves, and a refused file changes nothing", async () => {
  const page = await site.withFiles(ROTATED.filter((path) => path.endsWith(".1")));
  await page.keyboard.press("l");
  const heading = await page.locator(".inspector h3").innerText();
  const url = page.url();
  await chooseWith(page, "Add files", textFile("notes.txt", "Nothing to see here.\n"));
  assert.match(await page.getByRole("alert").innerText(), /Nothing was added[\s\S]*notes\.txt/);
  assert.deepEqual([page.url(), await page.locator(".warnings").count()], [url, 0]);

  await chooseWith(
    page,
    "Add files",
    ROTATED.filter((path) => !path.endsWith(".1")),
  );
  await statBecomes(page, "pauses.count", 71);
  await shows(page, "[data-state=ready] .inspector h3", heading);
  assert.match((await tableRows(page, "Longest pauses"))[0].at(-1), /^gc\.log/, "a line has its file");

  await page.getByRole("checkbox", { name: "Keep files apart" }).click();
  const runs = page.getByRole("combobox", { name: "Run", exact: true }).getByRole("option");
  await runs.nth(3).waitFor({ state: "attached" });
  await reloaded(page);
  assert.equal(await runs.count(), 4);
  assert.match(await runs.first().textContent(), /^Run 1 of 4: gc\.log\.1,/);
  await page.goBack();
  await statBecomes(page, "pauses.count", 71);
});

test("a log that grows on disk keeps its lines, and takes more files", async () => {
  const path = join(folder, "gc.log");
  copyFileSync(G1, path);
  const page = await site.withFiles(path);
  appendFileSync(path, "the program's own line\n");
  await page.keyboard.press("l");
  await shows(page, ".source pre", "93.599ms");
  await chooseWith(page, "Add files", fixture("chakra/small.txt"));
  await page.getByRole("combobox", { name: "Run", exact: true }).waitFor();
  assert.equal(await stat(await ready(page), "pauses.count"), 118);
});

test("a served log shows its lines after it grew, and none after it changed", async (t) => {
  const log = readFileSync(G1, "utf8");
  let text = log;
  const server = await listen((request, response) => {
    const path = request.url === "/" ? "/index.html" : request.url;
    if (path === "/gc.log") return response.end(text);
    fetch(site.url + path.slice(1)).then(async (file) =>
      response
        .writeHead(file.status, { "Content-Type": file.headers.get("Content-Type") ?? "" })
        .end(Buffer.from(await file.arrayBuffer())),
    );
  });
  t.after(server.close);
  site.allowedOrigins.push(server.origin);
  const page = await ready(await site.open(`${server.origin}/#url=gc.log`));
  for (const [now, shown] of [
    [log + PASTED, /GC\(59\) Pause Full .* 93\.599ms/],
    [log.replace("93.599ms", "93.598ms"), /gc\.log has changed/],
    [log.slice(0, 500), /gc\.log has changed/],
  ]) {
    text = now;
    await page.keyboard.press("l");
    await shows(page, ".source", shown);
    await page.keyboard.press("Escape");
    await page.locator(".inspector").waitFor({ state: "hidden" });
  }
});

test("a pause that spans two rotated files shows the lines of both", async () => {
  const page = await site.withFiles(ROTATED);
  await typeInto(page, "Go to", "[14.409s]");
  await shows(page, ".source", "gc.log.0:304, continued in gc.log.1:1");
  const lines = await page.locator(".source [data-line]").allInnerTexts();
  assert.deepEqual([lines.length, lines.every((line) => line.includes("GC(135)"))], [15, true]);
});

test("switches, sorting, open tables and legends survive a reload and a link", async () => {
  const page = await site.withSample("g1-leak");
  await press(page, "By cause");
  await page.getByRole("table", { name: "Pause groups" }).getByRole("button", { name: "Count" }).click();
  await page.locator(".chart", { hasText: "Pause lengths" }).getByRole("button", { name: "Table" }).click();
  await page.getByRole("switch", { name: "Eden" }).click();
  const [first] = await tableRows(page, "Pause groups");
  for (const copy of [await ready(await site.open(await linkOf(page))), await reloaded(page)]) {
    assert.deepEqual((await tableRows(copy, "Pause groups"))[0], first);
    assert.ok(await copy.getByRole("table", { name: "Pause histogram" }).isVisible());
  }
  assert.equal(await page.getByRole("switch", { name: "Eden" }).getAttribute("aria-checked"), "true");
});

test("choices from a URL that make no sense are passed over", async () => {
  const names = [
    "go.to",
    "go.zone",
    "range.mark",
    "pauses.lengths",
    "sort.longest-pauses",
    "native.snapshot",
    "native.zoom",
    "note",
  ];
  for (const sample of ["g1-leak", "memory-file"]) {
    const page = await ready(
      await site.open(`#sample=${sample}&${names.map((name) => `${name}=99,x`).join("&")}`),
    );
    assert.equal(await page.getByRole("alert").count(), 0);
  }
});
