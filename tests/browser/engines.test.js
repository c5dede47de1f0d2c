// The main flows in each of the three browser engines.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, eventually, firefox, lacksWebKit, webKit } from "./drivers.js";
import { downloaded, fixture, press, useSite } from "./support.js";

const site = useSite();
const folder = mkdtempSync(join(tmpdir(), "gclens-"));
after(() => rmSync(folder, { recursive: true }));
const G1 = fixture("hotspot/jdk17-g1-basic.log");
const saved = join(folder, "report.html");

/** What runs in the page goes there as source text. */
const page = {
  count: () => document.querySelector('[data-state=ready] [data-stat="pauses.count"]')?.dataset.value,
  text: (selector) => document.querySelector(selector)?.textContent,
  colors() {
    const canvas = document.querySelector('[data-chart="timeline"] canvas');
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  },
  click: (label) => [...document.querySelectorAll("button")].find((it) => it.textContent === label).click(),
  link: () => document.querySelector("[data-share-link]")?.value,
  selectsText() {
    const style = getComputedStyle(document.querySelector(".plot"));
    return (style.userSelect ?? style.webkitUserSelect) !== "none";
  },
  /** As a held key repeats, on a keyboard that types the bracket with Option. */
  hold(times) {
    for (let at = 0; at < times; at++)
      dispatchEvent(new KeyboardEvent("keydown", { key: "]", altKey: true }));
  },
  reload() {
    document.querySelector("main").dataset.state = "leaving";
    setTimeout(() => location.reload());
  },
};

async function mainFlows(browser) {
  const run = (name, ...values) =>
    browser.run(
      `({ ${page[name].toString().replace(/^\(/, `${name}: (`)} }).${name}(...${JSON.stringify(values)})`,
    );
  const until = (holds, ...call) => eventually(async () => holds(await run(...call)), call.join(" "));
  const isWhole = (count) => count === "118";

  await browser.go(site.url);
  await until(Boolean, "text", ".recording dl");
  await browser.upload(G1);
  await until(isWhole, "count");
  assert.ok((await run("colors")) > 20, "the timeline is drawn");
  assert.equal(await run("selectsText"), false);
  await browser.press("l");
  await until((text) => /Pause Full .* 93\.599ms/.test(text), "text", ".source pre");
  await browser.press("w");
  await until((count) => count < 118, "count");
  const zoomed = await run("count");
  await run("reload");
  await until((count) => count === zoomed, "count");

  await run("click", "Share");
  const link = await eventually(() => run("link"), "a link");
  await browser.go("about:blank");
  await browser.go(link);
  await until((count) => count === zoomed, "count");

  await browser.go(pathToFileURL(saved).href);
  await until(isWhole, "count");
  assert.ok((await run("colors")) > 20, "the saved timeline is drawn");
  assert.equal(await run("text", "h1"), "Saved");
  await run("hold", 118);
  await eventually(
    () => browser.run('location.hash.includes("event=pauses.118")'),
    "the last pause in the URL",
  );
  assert.ok(!(await run("text", "[role=alert]")));
  await browser.upload(fixture("hotspot/jdk17-g1-rotated/gc.log.1"));
  await until((text) => text === "gc.log.1", "text", "h1");
}

test("a report is saved for the others to open from disk", async () => {
  const sender = await site.withFiles(G1);
  await sender.getByRole("textbox", { name: "Title" }).fill("Saved");
  await press(sender, "Export");
  const report = await downloaded(sender, () => press(sender, "Report as one HTML file"));
  assert.match(String(report), /id="gclens-report">#r=gc2/);
  writeFileSync(saved, report);
});

test("Chromium runs the main flows", async (t) => mainFlows(await chromium(t)));
test("Firefox runs the main flows", async (t) => mainFlows(await firefox(t)));
test("WebKit runs the main flows", { skip: lacksWebKit }, async (t) => mainFlows(await webKit(t)));
