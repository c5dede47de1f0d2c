// Getting a trace into the page, and what happens when that goes wrong.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { SAMPLES } from "../../www/app/samples.js";
import {
  assertDrawn,
  fixture,
  listen,
  openFiles,
  outcome,
  ready,
  stat,
  statBecomes,
  stats,
  tableRows,
  textFile,
  useSite,
} from "./support.js";

const site = useSite();
const G1 = fixture("hotspot/jdk17-g1-basic.log");
const G1_TEXT = readFileSync(G1, "utf8");

test("a G1 log gives its known figures and draws every chart", async () => {
  const page = await site.withFiles(G1);
  const figures = await stats(page);
  assert.equal(figures["pauses.count"], 118);
  assert.equal(figures["pauses.total_ms"], 1443.557);
  assert.equal(figures["pauses.p99_ms"], 78.971);
  assert.equal(figures["pauses.max_ms"], 93.599);
  assert.equal(figures["heap.peak_used_bytes"], 80 * 2 ** 20);
  for (const chart of ["timeline", "pause-histogram", "mmu", "phases"]) await assertDrawn(page, chart);
  assert.deepEqual((await tableRows(page, "Longest pauses"))[0].slice(0, 4), [
    "6.431 s",
    "93.6 ms",
    "Full",
    "System.gc()",
  ]);
});

test("a SpiderMonkey log lists its cycles, and a cycle its slices and telemetry", async () => {
  const page = await site.withFiles(fixture("spidermonkey/js102-incremental-resets.log"));
  assert.equal(await stat(page, "pauses.count"), 205);
  await page.getByRole("table", { name: "Cycles" }).getByRole("button", { name: "Start" }).click();
  await page.locator("#cycles th[aria-sort=ascending]").waitFor();
  const [first] = await tableRows(page, "Cycles");
  assert.deepEqual(first.slice(2, 8), ["DEBUG_GC", "17", "56.2 ms", "11.2 ms", "44.1%", "63.5%"]);
  await page.getByRole("table", { name: "Cycles" }).locator("tbody tr").first().click();
  await page.getByText("8 of 17").waitFor();
  assert.match(
    await page.locator("#cycles .facts").innerText(),
    /20 ms, as reported\s+44\.1%[\s\S]*50 ms, as reported\s+63\.5%/,
  );
  assert.equal((await tableRows(page, "Slices"))[0][1], "5.06 ms");
  assert.match(await page.locator(".cycle-detail").innerText(), /SCC sweep total\s+113 µs/);
});

test("every sample opens with a chart and no warning", async () => {
  const page = await site.open();
  for (const { title } of SAMPLES) {
    await page
      .locator(".sample")
      .filter({ has: page.getByText(title, { exact: true }) })
      .click();
    await ready(page);
    assert.ok((await page.locator("[data-chart]").count()) > 0, title);
    assert.equal(await page.locator(".warnings").count(), 0, title);
    await page.getByRole("link", { name: "gclens" }).click();
  }
});

test("pasted text and dropped files open", async () => {
  const page = await site.open();
  const send = (type, text) =>
    page.evaluate(
      ([type, text]) => {
        const data = new DataTransfer();
        if (type === "paste") data.setData("text/plain", text);
        else data.items.add(new File([text], "dropped"));
        const event =
          type === "paste"
            ? new ClipboardEvent(type, { clipboardData: data })
            : new DragEvent(type, { dataTransfer: data });
        dispatchEvent(event);
      },
      [type, text],
    );
  await send("paste", G1_TEXT);
  await statBecomes(page, "pauses.count", 118);
  await send("drop", G1_TEXT.split("\n").slice(0, 4).join("\n"));
  await statBecomes(page, "pauses.count", 3);
});

test("a dropped folder of rotated files is one run", async () => {
  const page = await site.open();
  await page.locator(".recording dl").waitFor();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [fixture("hotspot/jdk17-g1-rotated")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 260, data });
  }
  await statBecomes(page, "pauses.count", 71);
  assert.equal((await tableRows(await ready(page), "Files")).length, readdirSync(data.files[0]).length);
});

test("a restart is another run, and added files join the trace", async () => {
  const page = await site.withFiles(fixture("hotspot/jdk21-two-lifetimes.log"));
  assert.equal(await stat(page, "pauses.count"), 30);
  const runs = page.getByRole("combobox", { name: "Run" });
  await runs.selectOption({ index: 1 });
  await statBecomes(page, "pauses.count", 31);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Add files" }).click(),
  ]);
  await chooser.setFiles(G1);
  await runs.locator("option", { hasText: "Run 3 of 3" }).waitFor({ state: "attached" });
});

test("a file that is no trace is named and quoted, and the open trace stays", async () => {
  const page = await site.withFiles(G1);
  await page.locator("input[type=file]").setInputFiles(textFile("notes.txt", "<b>Buy milk</b>\nand eggs\n"));
  assert.equal(await outcome(page), "failed");
  const alert = await page.getByRole("alert").innerText();
  for (const part of ["notes.txt", "<b>Buy milk</b>", "SpiderMonkey"]) assert.ok(alert.includes(part), alert);
  await page.keyboard.press("l");
  await page.getByRole("heading", { name: "Full pause of 93.6 ms" }).waitFor();
});

test("a pause that is not understood is a warning with its line", async () => {
  const page = await site.withFiles(textFile("gc.log", G1_TEXT.replace("10.673ms", "ten ms")));
  assert.equal(await stat(page, "pauses.count"), 117);
  assert.match(
    await page.locator(".warnings").innerText(),
    /1 warning · \d+ of \d+ lines understood\s+gc\.log:2 /,
  );
});

test("a log with no collection yet opens and says so", async () => {
  const page = await site.withFiles(textFile("gc.log", "[0.010s][info][gc] Using G1\n"));
  assert.equal(await stat(page, "pauses.count"), 0);
  assert.match(await page.locator("main").innerText(), /no collection/i);
  assert.equal(await page.locator("[data-chart]").count(), 0);
});

test("a slow load shows its bytes, and can be cancelled", async (t) => {
  const server = await listen((_, response) => {
    response
      .writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Length": 10 * 2 ** 20 })
      .write(G1_TEXT.slice(0, 100));
    // Too soon after the first bytes to be reported at once.
    setTimeout(() => response.write(G1_TEXT.slice(100)), 25);
  });
  t.after(server.close);
  site.allowedOrigins.push(server.origin);
  const page = await site.open(`#url=${server.origin}/gc.log`);
  await page.getByRole("dialog").getByRole("button", { name: "Open" }).click();
  await page.locator(".progress").getByText("11.7 KiB of 10 MiB").waitFor();
  assert.equal(await page.locator("main").getAttribute("data-state"), "loading");
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.locator("main").getAttribute("data-state"), "empty");
  assert.equal(await stat(await openFiles(page, G1), "pauses.count"), 118);
});

test("a hosted trace on another origin is asked about, and its failures are explained", async (t) => {
  const requested = [];
  const server = await listen(({ url }, response) => {
    requested.push(url);
    const headers = url === "/private.log" ? {} : { "Access-Control-Allow-Origin": "*" };
    response.writeHead(url === "/missing.log" ? 404 : 200, headers).end(G1_TEXT);
  });
  t.after(server.close);
  site.allowedOrigins.push(server.origin);
  const answer = async (name, choice) => {
    const page = await site.open(`#url=${server.origin}/${name}`);
    await page.getByRole("dialog").getByRole("button", { name: choice, exact: true }).click();
    return page;
  };
  await answer("declined.log", "Cancel");
  assert.equal(await stat(await ready(await answer("gc.log", "Open")), "pauses.count"), 118);
  assert.match(
    await (await answer("private.log", "Open")).getByRole("alert").innerText(),
    /private\.log.*CORS/,
  );
  assert.match(
    await (await answer("missing.log", "Open")).getByRole("alert").innerText(),
    /missing\.log.*HTTP 404/,
  );
  assert.ok(!requested.includes("/declined.log"));
  await ready(await site.open("#url=samples/go1.26-steady.log.gz"));
});

test("an engine that runs out of memory gives a message, and the open trace stays", async () => {
  const page = await site.withFiles(G1, { serviceWorkers: "block" });
  const spare = page.workers().length > 1 ? page.workers().at(-1) : await page.waitForEvent("worker");
  // What a failed allocation does, without the four gigabytes that it takes to get one.
  const exhaust = () => {
    wasm_bindgen.Session.prototype.push = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  };
  await spare.evaluate(exhaust);
  // A trap is tried again in a new worker, which has more parts of the engine.
  await page.context().route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${await response.text()}\n;(${exhaust})();` });
  });
  await page.locator("input[type=file]").setInputFiles(textFile("huge.log", G1_TEXT));
  assert.match(await page.getByRole("alert").innerText(), /huge\.log.*out of memory/);
  assert.equal(await stat(page, "pauses.count"), 118);
});

test("a thousand chosen files all open", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "gclens-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const paths = Array.from({ length: 1000 }, (_, number) => join(folder, `gc-${number}.log`));
  const padding = "the program's own output\n".repeat(200);
  for (const [number, path] of paths.entries()) {
    const pause = `[${number + 1}.000s][info][gc] GC(${number}) Pause Young (Normal) 6M->2M(96M) 1.000ms\n`;
    writeFileSync(path, pause + padding);
  }
  assert.equal(await stat(await site.withFiles(paths), "pauses.count"), 1000);
});
