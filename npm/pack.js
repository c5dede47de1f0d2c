// Packs this folder with the built site: node npm/pack.js SITE OUT. Prints the archive's path.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { filesOf, joinParts, PART_NAMES } from "../www/engine/parts.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const [site, out] = process.argv.slice(2).map((path) => resolve(path));
const stage = join(out, "gclens");
const text = (/** @type {string} */ path) => readFileSync(resolve(ROOT, path), "utf8");

rmSync(stage, { recursive: true, force: true });
mkdirSync(stage, { recursive: true });
const isShipped = (/** @type {string} */ path) =>
  !/^(pack\.js|engine\.d\.ts|tsconfig.*)$/.test(basename(path));
cpSync(join(ROOT, "npm"), stage, { recursive: true, filter: isShipped });
cpSync(site, join(stage, "site"), { recursive: true, filter: isShipped });
// A server that lives for one command has no use for the service worker.
const page = text(join(site, "index.html"));
writeFileSync(join(stage, "site/index.html"), page.replace(/<meta name="gclens-service-worker".*\n/, ""));
const release = join(site, /src="(.*)engine\.js"/.exec(page)?.[1] ?? "");
const parts = filesOf(PART_NAMES).map((name) => new Uint8Array(readFileSync(join(release, name))).buffer);
writeFileSync(join(stage, "engine.wasm"), joinParts(parts));
for (const path of ["www/engine/types.d.ts", "LICENSE-APACHE", "LICENSE-MIT"]) {
  cpSync(join(ROOT, path), join(stage, basename(path)));
}
// Its links to other pages would lead nowhere.
writeFileSync(
  join(stage, "README.md"),
  text("docs/npm.md").replace(/\[([^\]]+)\]\([\w-]+\.md[^)]*\)/g, "$1"),
);

// The page's glue holds one instance. Inside a function it holds one for each call.
const glue = text(join(release, "engine.js"));
writeFileSync(
  join(stage, "engine.js"),
  `export function newGlue(reportPanic, reportRemark) {\n${glue}\nreturn wasm_bindgen;\n}\n`,
);
const version = /^version = "(.*)"/m.exec(text("Cargo.toml"))?.[1];
const manifest = { ...JSON.parse(text("npm/package.json")), version };
writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

const name = execFileSync("npm", ["pack", "--silent", "--pack-destination", out], { cwd: stage });
rmSync(stage, { recursive: true });
console.log(join(out, String(name).trim()));
