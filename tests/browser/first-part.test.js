// The page's own thread formats and parses with whatever parts came first, and cannot wait for more.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { engineInNode } from "./engine-in-node.js";
import { ROOT } from "./support.js";

async function firstPartAlone() {
  const session = new (await engineInNode([])).Session();
  return (method, argument) => JSON.parse(session.answer({ [method]: argument }));
}

test("the first part alone parses what is typed, and says what is wrong with it", async () => {
  const ask = await firstPartAlone();
  for (const method of ["parse_goal", "parse_slow", "parse_shift"]) {
    assert.equal(ask(method, "1.5 s"), 1500);
    assert.throws(() => ask(method, "soon"), /soon/);
  }
});

test("the first part alone reads and writes every parameter of a view", async () => {
  const ask = await firstPartAlone();
  const view = ask(
    "parse_view",
    "run=2&from=1.5&to=1234567.123456789012345&goal=20&limit=512&slow=9&requests-stamp=end&requests-unit=ms" +
      "&requests-shift=-3&event=pauses:4&hide-kind=Young&count=stalls&clock=wall&zone=60&lane=heap" +
      "&start=2026-03-04+14:03:00&window=50&title=%C3%A9&note=1,2,3,text&compare.run=2",
  );
  assert.deepEqual([view.title, view.notes.length], ["é", 1]);
  assert.deepEqual(ask("parse_view", ask("format_view", view)), view);
});

test("the first part alone formats values and moments", async () => {
  const ask = await firstPartAlone();
  const types = readFileSync(join(ROOT, "www/engine/types.d.ts"), "utf8");
  const units = /^export type Unit = (.*);$/m.exec(types)[1].match(/[\w-]+/g);
  for (const unit of units) assert.match(ask("format", [unit, 1234.5678]), /\d/, unit);
  for (const has_date of [true, false]) {
    const face = { has_date, spans_days: true, stretches: [{ from_ms: 0, local_zero_ms: 1.7e12, zone: 60 }] };
    assert.match(ask("format_moment", [face, 61_000]), /\d:\d\d/);
    assert.match(ask("describe_span", [face, [0, 2e8]]), /\d:\d\d/);
  }
});
