// `gclens view`: serves the page and the named files to this machine's browser.
//
// Traces are private. As in the native command, the server listens on loopback only, answers only
// below a random path, and checks the Host header.

/** @import { IncomingMessage } from "node:http" */
/** @import { AddressInfo } from "node:net" */

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { open, readdir, stat, unlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { filesBelow, inputOf, isFile } from "./files.js";
import { complain } from "./terminal.js";

const SITE = fileURLToPath(new URL("../site", import.meta.url));
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const HEADERS = {
  "Cache-Control": "no-store",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

/**
 * @typedef {object} Content
 * @property {() => Promise<number>} size as it is now: a live log may have grown
 * @property {(start: number, end: number) => AsyncIterable<Uint8Array> | Uint8Array[]} read up to before `end`
 */

/**
 * @param {string[]} traces
 * @param {{ requests?: string[], port?: string, "no-open"?: boolean }} flags
 */
export async function view(traces, { requests = [], port = "0", "no-open": isQuiet }) {
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port: "${port}" is not a port`);
  const [ofTraces, ofRequests] = [traces, requests].map((paths) => paths.flatMap((path) => filesBelow(path)));
  /** @type {Map<string, Content>} */
  const contents = new Map();
  for (const path of await readdir(SITE, { recursive: true })) {
    if (isFile(join(SITE, path))) contents.set(path.replaceAll(sep, "/"), onDisk(join(SITE, path)));
  }
  const listing = [];
  for (const [index, path] of [...ofTraces, ...ofRequests].entries()) {
    const [{ name, data }, url] = [inputOf(path), `served/${index}`];
    const content = isFile(path) ? onDisk(path) : await copied(data);
    contents.set(url, content);
    listing.push({ name, size: await content.size(), url, requests: index >= ofTraces.length });
  }
  const json = Buffer.from(JSON.stringify(listing));
  contents.set("served.json", { size: async () => json.length, read: (start) => [json.subarray(start)] });

  const root = `/${randomBytes(16).toString("hex")}/`;
  const server = createServer(async (request, response) => {
    try {
      const { status, headers, body = [] } = await answer(request, root, contents);
      await pipeline(body, response.writeHead(status, headers));
    } catch {
      // A browser hangs up on Cancel, and a log may be rotated away.
      response.destroy();
    }
  });
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  const address = /** @type {AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${address.port}${root}${traces.length > 0 ? "#served" : ""}`;
  console.log(url);
  if (!isQuiet) openBrowser(url);
  complain("serving until you press Ctrl+C");
}

/**
 * @param {IncomingMessage} request
 * @param {string} root
 * @param {Map<string, Content>} contents
 */
async function answer({ headers, method, socket, url = "" }, root, contents) {
  const isOwnName = (/** @type {string} */ name) => headers.host === `${name}:${socket.localPort}`;
  if (!["127.0.0.1", "localhost"].some(isOwnName)) return { status: 403 };
  const path = url.slice(root.length).split("?")[0] || "index.html";
  const content = url.startsWith(root) && contents.get(path);
  if (!content) return { status: 404 };
  if (method !== "GET" && method !== "HEAD") return { status: 405 };
  const size = await content.size();
  const offset = Number(/^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1]);
  const [status, start] = offset < size ? [206, offset] : [200, 0];
  return {
    status,
    headers: {
      ...HEADERS,
      ...(status === 206 && { "Content-Range": `bytes ${start}-${size - 1}/${size}` }),
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
      "Content-Length": size - start,
    },
    body: size > 0 && method === "GET" ? content.read(start, size) : [],
  };
}

/**
 * @param {string} path
 * @returns {Content}
 */
function onDisk(path) {
  return {
    size: async () => (await stat(path)).size,
    read: (start, end) => createReadStream(path, { start, end: end - 1, highWaterMark: 256 << 10 }),
  };
}

/**
 * The page reads a file more than once, which a pipe does not allow. The copy has no name, so it is
 * gone however the process ends.
 * @param {AsyncIterable<Uint8Array>} data
 * @returns {Promise<Content>}
 */
async function copied(data) {
  const path = join(tmpdir(), `gclens-${randomBytes(16).toString("hex")}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  await writeFile(file, data);
  return {
    size: async () => (await file.stat()).size,
    // A stream would close the file when it ends.
    async *read(start, end) {
      for (let position = start; position < end; position += 256 << 10) {
        const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(256 << 10), position });
        yield buffer.subarray(0, bytesRead);
      }
    },
  };
}

/** @param {string} url */
function openBrowser(url) {
  /** @type {Record<string, string[]>} */
  const openers = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };
  const [program, ...rest] = openers[process.platform] ?? ["xdg-open"];
  const opener = spawn(program, [...rest, url], { detached: true, stdio: "ignore" });
  opener.on("error", () => complain("no browser could be started; open the address above")).unref();
}
