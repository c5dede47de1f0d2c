// A title and notes, and how they leave the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  downloaded,
  linkOf,
  openFiles,
  press,
  ready,
  reloaded,
  shows,
  textFile,
  typeInto,
  useSite,
} from "./support.js";

const site = useSite();
const TITLE = "Checkout <b>timeouts</b> & 100% CPU";
const NOTE = "[deploy](https://example.com) <img src=x>, naïve";

async function addNote(page, text, times = {}) {
  await press(page, "Add note");
  for (const [name, time] of Object.entries(times))
    await page.getByRole("textbox", { name, exact: true }).fill(time);
  await typeInto(page, "Note", text);
}

async function writtenUp() {
  const page = await site.withSample("g1-leak", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("textbox", { name: "Title" }).fill(TITLE);
  await addNote(page, NOTE, { At: "11:59:20", Until: "11:59:30" });
  await shows(page, "#notes li", NOTE);
  await addNote(page, "The longest");
  await shows(page, "#notes li", "11:59:49.426The longest");
  return page;
}

test("a title and notes travel as text: in a reload, a link, a saved report and a chart", async () => {
  const page = await writtenUp();
  const link = await linkOf(page);
  assert.ok(link.length <= 2000);
  await press(page, "Export");
  const saved = await downloaded(page, () => press(page, "Report as one HTML file"));
  const fromFile = await openFiles(await site.open(), textFile("report.html", saved));
  for (const copy of [await reloaded(page), await ready(await site.open(link)), fromFile]) {
    assert.equal(await copy.locator("h1").innerText(), TITLE);
    assert.deepEqual(await copy.locator("#notes li p").allInnerTexts(), [NOTE, "The longest"]);
    assert.equal(await copy.locator("main :is(img, a), h1 b").count(), 0);
  }
  await press(page, "Save Timeline");
  const svg = String(await downloaded(page, () => press(page, "SVG")));
  for (const text of ["The longest", "timeouts&lt;/b&gt;", "2026-12-25 11:59:00 to 12:00:00 UTC"])
    assert.ok(svg.includes(text), text);
});

test("one action copies the ticket, and a note can be changed, removed and brought back", async () => {
  const page = await writtenUp();
  await typeInto(page, "From", "11:59:10");
  await shows(page, ".scope", "from 11:59:10");
  await press(page, "Copy for a ticket");
  await page.getByText("Copied").waitFor();
  const ticket = await page.evaluate(() => navigator.clipboard.readText());
  const parts = [
    /^### Checkout \\<b\\>/,
    /2026-12-25 11:59:10 to 12:00:00 UTC/,
    /\*\*Verdict: /,
    /- 11:59:20\.000 to 11:59:30\.000: \\\[deploy\\\]/,
    /\*\*What to try\*\*\n\n1\. /,
    /\| GC pauses \|/,
    /\]\(http:.*#r=gc2/,
  ];
  for (const part of parts) assert.match(ticket, part);

  await press(page, "Edit the note: The longest");
  await typeInto(page, "At", "teatime");
  await shows(page, "dialog .mistake", "teatime");
  await page.getByRole("textbox", { name: "At", exact: true }).fill("11:59:05");
  await typeInto(page, "Note", "Earlier");
  await shows(page, "#notes li:first-child", "11:59:05.000Earlier");
  await press(page, "Remove the note: Earlier");
  await page.getByText("Earlier", { exact: true }).waitFor({ state: "detached" });
  await page.goBack();
  await shows(page, "#notes li", "Earlier");
});

test("a short link says so when it cannot hold every note", async () => {
  const notes = [1, 2, 3, 4].map((second) => `&note=1,${second}000,,${"x".repeat(400)}`);
  const sender = await ready(await site.open(`#sample=g1-leak${notes.join("")}`));
  const page = await ready(await site.open(await linkOf(sender)));
  assert.match(await page.locator(".shared-banner").textContent(), /2 of 4 pinned notes/);
  assert.equal(
    await (await ready(await site.open(await linkOf(sender, "Detailed link")))).locator("#notes li").count(),
    4,
  );
});
