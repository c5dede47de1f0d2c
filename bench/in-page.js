// Functions that the benchmark sends into the page. Each must stand alone.

/**
 * From the choice of a file to drawn charts.
 * @returns {Promise<{ ms: number, pauses: number, longestTask: number, error?: string }>}
 */
export function timeLoad() {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  let [start, longestTask] = [0, 0];
  addEventListener("change", () => (start = performance.now()), { capture: true });
  new PerformanceObserver((tasks) => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  return new Promise((resolve) => {
    new MutationObserver(() => {
      if (main.dataset.state === "loading") return;
      const ms = performance.now() - start;
      const pauses = Number(document.querySelector('[data-stat="pauses.count"]')?.getAttribute("data-value"));
      const error = document.querySelector("[role=alert]")?.textContent ?? undefined;
      setTimeout(() => resolve({ ms, pauses, longestTask, error }), 200);
    }).observe(main, { attributeFilter: ["data-state"] });
  });
}

/**
 * The floor: a worker that only reads the chosen file, into one reused buffer.
 * @returns {Promise<{ ms: number }>}
 */
export function timeRead() {
  const script = `onmessage = async ({ data: file }) => {
    const start = performance.now();
    const reader = file.stream().getReader({ mode: "byob" });
    let part = { value: new Uint8Array(1 << 20) };
    while (!part.done) part = await reader.read(new Uint8Array(part.value.buffer));
    postMessage({ ms: performance.now() - start });
  };`;
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  /** @param {Event} event */
  const intercept = (event) => {
    event.stopPropagation();
    worker.postMessage(/** @type {HTMLInputElement} */ (event.target).files?.[0]);
  };
  addEventListener("change", intercept, { capture: true });
  return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
}

/**
 * Turns the wheel once a frame, to zoom in, pan and zoom out, and times each redraw from its request
 * to its picture.
 * @returns {Promise<{ ms: number, fps: number, longestTask: number }>} `ms` is the median
 */
export async function gesture() {
  const plot = /** @type {HTMLElement} */ (document.querySelector("[data-chart=timeline]"));
  plot.focus();
  const { x, y, width } = plot.getBoundingClientRect();
  /** @type {number[]} */
  const redraws = [];
  let [requested, longestTask] = [0, 0];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (/** @type {any} */ message) {
    if (message.method === "draw" && message.argument.chart.timeline) requested = performance.now();
    post.call(this, message);
  };
  new MutationObserver(() => redraws.push(performance.now() - requested)).observe(plot, {
    attributeFilter: ["data-from"],
  });
  new PerformanceObserver((tasks) => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });

  const start = performance.now();
  for (const step of [{ deltaY: -8 }, { deltaX: 8 }, { deltaY: 8 }]) {
    for (let frame = 0; frame < 80; frame++) {
      plot.dispatchEvent(
        new WheelEvent("wheel", { ...step, clientX: x + width / 3, clientY: y + 60, cancelable: true }),
      );
      await new Promise(requestAnimationFrame);
    }
  }
  const fps = (redraws.length / (performance.now() - start)) * 1000;
  const ms = redraws.toSorted((a, b) => a - b)[redraws.length >> 1];
  // The figures follow once the gesture rests, and must not block either.
  await new Promise((resolve) => setTimeout(resolve, 2500));
  return { ms, fps, longestTask };
}
