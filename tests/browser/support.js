// Serves dist/ below a sub-path, as a static host would, and drives it in the system's Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, normalize } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
const SUB_PATH = "/tools/gclens/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const GCLENS = process.env.GCLENS ?? join(ROOT, "target/release/gclens");
export const fixture = (name) => join(ROOT, "tests/fixtures", name);

/** A file for `openFiles` that exists only in the test. */
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ||
    findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
  assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/** Listens on loopback. */
export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** `answerOthers` gets the response to a request for a file that the site does not have. */
export async function serveSite(folder = DIST, answerOthers = (response) => response.writeHead(404).end()) {
  assert.ok(existsSync(join(folder, "index.html")), "run ./build.sh first");
  const server = await listen((request, response) => {
    const { pathname } = new URL(request.url, "http://site");
    const path = join(folder, normalize(`/${pathname.slice(SUB_PATH.length) || "index.html"}`));
    if (!pathname.startsWith(SUB_PATH) || !statSync(path, { throwIfNoEntry: false })?.isFile()) {
      return pathname.startsWith(SUB_PATH) ? answerOthers(response) : response.writeHead(404).end();
    }
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
    createReadStream(path).pipe(response);
  });
  return { ...server, url: server.origin + SUB_PATH };
}

/**
 * Call once at the top of a test file. A script error, a broken Content-Security-Policy or a request
 * to a host that was not allowed fails the test in which it happens.
 */
export function useSite() {
  let [browser, server, contexts, problems] = [undefined, undefined, [], []];
  const site = {
    url: "",
    allowedOrigins: [],
    /** A page in a fresh context. `address` is a fragment such as `#sample=go`, or a whole URL. */
    async open(address = "", options = {}) {
      const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
      contexts.push(context);
      await context.addInitScript(countRequests);
      context.on("request", (request) => {
        const { protocol, origin } = new URL(request.url());
        const isAllowed =
          !protocol.startsWith("http") || [server.origin, ...site.allowedOrigins].includes(origin);
        if (!isAllowed) problems.push(`request to ${request.url()}`);
      });
      const page = await context.newPage();
      page.on("pageerror", (error) => problems.push(error.stack));
      page.on(
        "console",
        (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()),
      );
      await page.goto(/^\w+:/.test(address) ? address : site.url + address);
      return page;
    },
    /** A page with these files open and drawn. */
    async withFiles(files, options) {
      const page = await site.open("", options);
      await openFiles(page, files);
      return page;
    },
    /** Starts `gclens view` for the length of a test. Its standard input stays open. */
    view(t, args, { env, command = [GCLENS] } = {}) {
      const [program, ...rest] = [...command, "view", "--no-open", ...args];
      const server = spawn(program, rest, {
        cwd: tmpdir(),
        stdio: ["pipe", "pipe", "ignore"],
        env: { ...process.env, ...env },
      });
      t.after(() => server.kill());
      const address = once(createInterface(server.stdout), "line").then(([line]) => {
        const url = new URL(line);
        site.allowedOrigins.push(url.origin);
        return url;
      });
      return { server, address };
    },
    async withSample(id, options) {
      return ready(await site.open(`#sample=${id}`, options));
    },
  };
  before(async () => {
    [browser, server] = [await launchChromium(), await serveSite()];
    site.url = server.url;
  });
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    assert.deepEqual(problems.splice(0), []);
  });
  after(async () => {
    await browser?.close();
    server?.close();
  });
  return site;
}

/** Runs in the page, and keeps the requests that each worker has yet to answer. */
function countRequests() {
  const waiting = new Map();
  const { postMessage, terminate } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (!waiting.has(this)) {
      waiting.set(this, new Set());
      this.addEventListener("message", ({ data }) => waiting.get(this).delete(data.id));
    }
    waiting.get(this).add(message.id);
    postMessage.call(this, message, ...rest);
  };
  Worker.prototype.terminate = function () {
    waiting.get(this)?.clear();
    terminate.call(this);
  };
  globalThis.isIdle = () => [...waiting.values()].every((ids) => ids.size === 0);
}

/** Waits for a load to end, and says how: `ready` or `failed`. */
export async function outcome(page) {
  const main = page.locator("main:is([data-state=ready], [data-state=failed])");
  return main.getAttribute("data-state", { timeout: 120_000 });
}

export async function ready(page) {
  if ((await outcome(page)) === "failed") assert.fail(await page.getByRole("alert").innerText());
  return page;
}

export async function openFiles(page, files) {
  await page.locator("input[type=file]").setInputFiles(files);
  return ready(page);
}

export async function stat(page, path) {
  return Number(await page.locator(`[data-stat="${path}"]`).getAttribute("data-value"));
}

/** Every key figure, by its path. */
export function stats(page) {
  return page
    .locator("[data-stat]")
    .evaluateAll((all) =>
      Object.fromEntries(all.map(({ dataset }) => [dataset.stat, Number(dataset.value)])),
    );
}

/** Waits until a figure has this value. */
export function statBecomes(page, path, value) {
  return page.locator(`[data-stat="${path}"][data-value="${value}"]`).waitFor();
}

/** Asserts that a chart has marks: coloured pixels, which axes and labels are not. */
export async function assertDrawn(page, name) {
  const colored = await page
    .locator(`[data-chart="${name}"] canvas`)
    .first()
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += Math.abs(data[at] - data[at + 2]) > 40;
      return count;
    });
  assert.ok(colored > 50, `${name} has only ${colored} coloured pixels`);
}

/** The page coordinates of a point on a chart, given as shares of its width and height. */
export async function pointOn(page, name, across, down) {
  const chart = page.locator(`[data-chart="${name}"]`).first();
  await chart.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await chart.boundingBox();
  return [x + width * across, y + height * down];
}

export async function tooltipAt(page, name, across, down) {
  await page.mouse.move(0, 0);
  await page.mouse.move(...(await pointOn(page, name, across, down)), { steps: 2 });
  await page.getByRole("tooltip").waitFor();
  return page.getByRole("tooltip").innerText();
}

/** The text of each cell, row by row. */
export async function tableRows(page, name) {
  // Rows come from the worker.
  await page.waitForFunction(() => globalThis.isIdle?.() ?? true);
  const rows = page.getByRole("table", { name, exact: true }).locator("tbody tr");
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Fills the text field of that name and presses Enter. */
export async function typeInto(page, name, text) {
  const field = page.getByRole("textbox", { name, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** An event stream for `openFiles`. */
export const streamFile = (name, events) =>
  textFile(name, [{ gclens: 1 }, ...events].map((event) => `${JSON.stringify(event)}\n`).join(""));

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Presses a button that asks for files, and gives it these. */
export async function chooseWith(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, name)]);
  await chooser.setFiles(files);
}

export async function downloaded(page, click) {
  const [file] = await Promise.all([page.waitForEvent("download"), click()]);
  return readFileSync(await file.path());
}

export async function linkOf(page, form) {
  await press(page, "Share");
  if (form) await press(page, form);
  const link = await page.locator("[data-share-link]").inputValue();
  await page.keyboard.press("Escape");
  return link;
}

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** Waits until an element has this text. */
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export async function reloaded(page) {
  await page.reload();
  return ready(page);
}

/** A folder that lasts as long as a test. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "gclens-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** What the command prints with `--json`. */
export function jsonOf(...args) {
  const { stdout, stderr, status } = spawnSync(GCLENS, [...args, "--json"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Axe finds nothing serious in either theme, hooks are unique, and a phone is wide enough. */
export async function assertAccessible(page, state) {
  const hooks = await page.evaluate(() =>
    [...document.querySelectorAll("[data-chart], [data-stat], input[type=file]")].map(
      ({ dataset, type }) => dataset.chart ?? dataset.stat ?? type,
    ),
  );
  assert.deepEqual(hooks, [...new Set(hooks)], state);
  assert.ok((await page.getByRole("button", { name: "Share" }).count()) <= 1, state);

  await page.evaluate(axe.source);
  assert.deepEqual(await seriousViolations(page, {}), [], state);
  // The dark theme changes only colours.
  await page.emulateMedia({ colorScheme: "dark" });
  const colors = { runOnly: ["color-contrast", "link-in-text-block"] };
  assert.deepEqual(await seriousViolations(page, colors), [], `${state}, dark`);
  await page.emulateMedia({ colorScheme: "light" });

  const wide = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, state);
  await page.setViewportSize(wide);
}

async function seriousViolations(page, rules) {
  const options = { preload: false, resultTypes: ["violations"], ...rules };
  const { violations } = await page.evaluate((options) => axe.run(options), options);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/**
 * From the next load of a page without a service worker.
 * @param {import("playwright-core").Page} page
 * @param {number} cores that its workers see
 * @param {() => void} [more] runs in each of them too
 */
export async function pretendCores(page, cores, more = () => {}) {
  await page.context().route("**/worker.js", async (route) => {
    const response = await route.fetch();
    const pretend = `Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`;
    await route.fulfill({ response, body: `${await response.text()}\n;${pretend};(${more})();` });
  });
}
