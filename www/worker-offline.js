// The service worker. A release's files lie in a folder that is named after their content, so a
// cached one is never stale, and a page cannot mix two releases. `gclens site` declares RELEASE.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = scope.registration.scope;
const folder = `${root}${RELEASE.folder}/`;

scope.addEventListener("install", (event) => {
  // Past the browser's own cache, which may still hold the page of the release before.
  const requests = [new Request(root, { cache: "no-cache" }), ...RELEASE.files.map((name) => folder + name)];
  event.waitUntil(
    caches
      .open(folder)
      .then((cache) => cache.addAll(requests))
      .then(() => scope.skipWaiting()),
  );
});

scope.addEventListener("activate", (event) => {
  const isEarlier = (/** @type {string} */ name) => name !== folder && name.replace(/[^/]+\/$/, "") === root;
  const drop = (/** @type {string[]} */ names) =>
    Promise.all(names.filter(isEarlier).map((it) => caches.delete(it)));
  event.waitUntil(
    caches
      .keys()
      .then(drop)
      .then(() => scope.clients.claim()),
  );
});

// Anything else, such as a trace that lies on the same host, is never stored.
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(root)
    ? request.url.slice(root.length).replace(/[?#].*/, "")
    : undefined;
  if (request.method !== "GET" || request.headers.has("Range") || path === undefined) return;
  if (path === "" || path === "index.html") {
    event.respondWith(fetch(request).catch(() => stored(root).then((page) => page ?? Response.error())));
  } else if (path.startsWith(`${RELEASE.folder}/`) || RELEASE.optional.includes(path)) {
    event.respondWith(stored(request.url).then((response) => response ?? fetchAndStore(event)));
  }
});

/** @param {string} url */
function stored(url) {
  return caches.match(url, { cacheName: folder, ignoreVary: true });
}

/** @param {FetchEvent} event */
async function fetchAndStore(event) {
  const response = await fetch(event.request);
  const copy = response.clone();
  if (response.ok) event.waitUntil(caches.open(folder).then((cache) => cache.put(event.request.url, copy)));
  return response;
}
