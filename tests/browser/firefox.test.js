// The main job in Firefox. Playwright cannot drive a stock Firefox, so this one uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram, fixture, serveSite } from "./support.js";

test("Firefox opens a log, draws it, zooms, and shows a pause's lines", async (t) => {
  const executablePath = process.env.FIREFOX || findProgram("firefox-esr", "firefox");
  assert.ok(executablePath, "install Firefox, or set FIREFOX to its path");
  const site = await serveSite();
  t.after(site.close);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.setViewport({ width: 1360, height: 900 });
  await page.goto(site.url);

  await (await page.$("input[type=file]")).uploadFile(fixture("hotspot/jdk17-g1-basic.log"));
  await page.waitForSelector("main[data-state=ready]");
  const count = '[data-stat="pauses.count"]';
  assert.equal(await page.$eval(count, (figure) => figure.dataset.value), "118");
  const colors = await page.$eval('[data-chart="timeline"] canvas', (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  assert.ok(colors > 20, `the timeline has only ${colors} colours`);

  await page.keyboard.press("l");
  await page.waitForSelector(".source pre");
  assert.match(await page.$eval(".source pre", (lines) => lines.textContent), /Pause Full .* 93\.599ms/);

  await page.keyboard.press("w");
  await page.waitForSelector(`${count}:not([data-value="118"])`);
});
