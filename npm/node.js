// For Node, whose fetch does not read files.

import { readFile } from "node:fs/promises";
import { library } from "./library.js";

export const { analyze, chart, compare, link } = library(() =>
  readFile(new URL("./engine.wasm", import.meta.url)),
);
