// Firefox and WebKitGTK behind the few calls that engines.test.js needs. Playwright can drive
// neither as a system installs them, so one goes through Puppeteer and the other through WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findProgram, launchChromium, listen } from "./support.js";

const PATIENCE_MS = 60_000;

/** Tries until the result is truthy, and gives it. */
export async function eventually(attempt, what) {
  let failure;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
    const result = await attempt().catch((error) => {
      failure = error;
    });
    if (result) return result;
  }
  throw new Error(`timed out: ${what}`, { cause: failure });
}

/** Of a page of Playwright or Puppeteer. */
const driverOf = (page, upload) => ({
  go: (url) => page.goto(url),
  run: (code) => page.evaluate(code),
  press: (key) => page.keyboard.press(key),
  upload,
});

export async function chromium(t) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  return driverOf(page, (path) => page.setInputFiles("input[type=file]", path));
}

export async function firefox(t) {
  const executablePath = process.env.FIREFOX || findProgram("firefox-esr", "firefox");
  assert.ok(executablePath, "install Firefox, or set FIREFOX to its path");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport({ width: 1360, height: 900 });
  return driverOf(page, async (path) => (await page.$("input[type=file]")).uploadFile(path));
}

/** Why WebKit cannot be tested here, or false. */
export const lacksWebKit =
  !(findProgram("WebKitWebDriver") && findProgram("xvfb-run")) &&
  "WebKit was skipped: it needs WebKitWebDriver and xvfb-run (Debian: webkit2gtk-driver xvfb xauth)";

export async function webKit(t) {
  const { origin, close } = await listen(() => {});
  close();
  const command = [
    "--auto-servernum",
    "--server-args=-screen 0 1400x1000x24",
    "WebKitWebDriver",
    `--port=${new URL(origin).port}`,
  ];
  // In a group of its own, so that the X server and the browser end with it.
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  t.after(() => process.kill(-driver.pid));
  async function call(path, body) {
    const response = await fetch(origin + path, body && { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await eventually(() => call("/status"), "WebKitWebDriver to start");
  const session = `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
  const keys = (value) => [
    { type: "key", id: "keys", actions: ["keyDown", "keyUp"].map((type) => ({ type, value })) },
  ];
  return {
    go: (url) => call(`${session}/url`, { url }),
    run: (code) => call(`${session}/execute/sync`, { script: `return ${code}`, args: [] }),
    press: (key) => call(`${session}/actions`, { actions: keys(key) }),
    async upload(text) {
      const [id] = Object.values(
        await call(`${session}/element`, { using: "css selector", value: "input[type=file]" }),
      );
      await call(`${session}/element/${id}/value`, { text });
    },
  };
}
