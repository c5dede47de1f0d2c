// Keeps each object for a few milliseconds, so that a small young generation copies most of them.
const recent = new Array(8000);
for (const end = Date.now() + 6000; Date.now() < end; ) {
  for (let at = 0; at < recent.length; at++) recent[at] = { at, name: `item ${at}` };
}
