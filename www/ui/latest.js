/**
 * Runs `work` one at a time. Calls made meanwhile fold into one more run, so stale work is dropped.
 * @param {() => Promise<unknown>} work
 * @returns {() => Promise<void>} settles when the latest call has been served
 */
export function latest(work) {
  /** @type {Promise<void> | undefined} */
  let running;
  let isWanted = false;
  const drain = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= drain();
    return running;
  };
}
