// For browsers. Bundlers know this form of URL, and copy the file that it names.

import { library } from "./library.js";

export const { analyze, chart, compare, link } = library(async () => {
  const response = await fetch(new URL("./engine.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} could not be fetched (HTTP ${response.status})`);
  return response.arrayBuffer();
});
