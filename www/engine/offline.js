// Lets a hosted page work without a network. `gclens site` names the service worker; other servers do not.

const script = document.querySelector("meta[name=gclens-service-worker]")?.getAttribute("content");

/** Whether this browser keeps the site. It starts once the page is up, so as not to delay that. */
const isKept = new Promise((resolve) => {
  if (!script || !navigator.serviceWorker) return resolve(false);
  const register = () => navigator.serviceWorker.register(script).then(Boolean, () => false);
  addEventListener("load", () => resolve(register()));
});

/** By then a trace is on screen, or the user is still looking for one. */
const IDLE_AFTER_MS = 15_000;

let isPlanned = false;

/** @param {() => void} work only the first is done */
export function whenIdle(work) {
  if (!isPlanned) setTimeout(work, IDLE_AFTER_MS);
  isPlanned = true;
}

/**
 * Has the service worker fetch files that this visit has not needed, so that the next has them.
 * @param {URL} folder of this release
 * @param {string[]} names
 */
export function keepAll(folder, names) {
  if (!script || !navigator.serviceWorker?.controller) return;
  Promise.allSettled(names.map((name) => fetch(folder + name, { priority: "low" })));
}

/**
 * On a first visit to a release, its service worker does not yet see the engine's files go by.
 * @param {URL} folder of this release, which names its cache
 * @param {Response} response unread
 */
export async function keepForOffline(folder, response) {
  if (!script) return;
  const copy = response.clone();
  // Storage may be full or forbidden.
  const store = async (/** @type {Cache} */ cache) =>
    (await cache.match(copy.url)) ?? cache.put(copy.url, copy);
  if (await isKept)
    await caches
      .open(folder.href)
      .then(store)
      .catch(() => {});
}
