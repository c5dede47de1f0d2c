// What the worker adds to the engine's own requests, and the script that wasm-bindgen generates.

import type {
  ChartRequest,
  Drawn,
  PartPlan,
  Requests,
  ShareRequest,
  Target,
  TrackId,
  Turn,
} from "./types.js";

/** From one moment or length to another, in milliseconds. */
export type Span = [number, number];
export type EventRef = [TrackId, number];

/** What was clicked in a chart: exactly one of these fields is there. */
export type Picked = { [Form in Target as keyof Form]?: Form[keyof Form] };

/** A file, or the address of one. */
export interface Input {
  name: string;
  size?: number;
  blob?: Blob;
  bytes?: Uint8Array<ArrayBuffer>;
  url?: string;
  /** Its bytes are a link, which opens without the readers of traces. */
  isLink?: boolean;
  /** The dropped folder that it was found in. There, a file that is no trace is no mistake. */
  folder?: string;
  /** It was named as a file of requests. */
  requests?: boolean;
  /** The followed log that it is a part of. A load of such files reads only what they have gained. */
  log?: number;
  /** No followed log will grow any more. */
  ended?: boolean;
}

export interface Progress {
  name: string;
  bytes: number;
  total?: number;
}

export interface Calls extends Requests {
  /** Null only while followed logs hold no run. */
  load: [Input[], Requests["catch_up"][1]];
  draw: [ChartRequest & { pixelRatio: number }, Drawn & { bitmap: ImageBitmap }];
  /** During a load. Null while there is nothing to draw. */
  draw_partial: [Calls["draw"][0], Calls["draw"][1] | null];
  replace_inputs: [Input[], undefined];
  excerpt: [EventRef, Requests["finish_excerpt"][1]];
  saved_page: [[ShareRequest, string], Uint8Array<ArrayBuffer>];
}

export type Ask = <Method extends keyof Requests>(
  method: Method,
  argument: Requests[Method][0],
) => Requests[Method][1];

/** As in src/web.rs. */
export interface EngineSession {
  answer(request: object): string;
  push(chunk: Uint8Array): boolean;
  append_part(part: Uint8Array): boolean;
  adopt_file(file: Uint8Array): boolean;
  partial(): EngineSession | undefined;
  free(): void;
  push_excerpt(chunk: Uint8Array): boolean;
  draw(request: ChartRequest, context: OffscreenCanvasRenderingContext2D): string;
  saved_page(request: ShareRequest, blank: string): Uint8Array;
}

/** As in src/engine/apart.rs. */
export interface FilePlan {
  turn: Turn;
  later: number;
  name: string;
  is_in_folder: boolean;
  size: number;
  cores: number;
}

interface ParsingJob {
  push(chunk: Uint8Array): boolean;
  finish(): Uint8Array | undefined;
}

export interface EngineExports {
  memory: WebAssembly.Memory;
  __wbindgen_externrefs: WebAssembly.Table;
}

declare global {
  const wasm_bindgen: {
    (options: { module_or_path: WebAssembly.Module }): Promise<EngineExports>;
    initSync(options: { module: WebAssembly.Module; memory: WebAssembly.Memory }): EngineExports;
    Session: new () => EngineSession;
    PartJob: new (plan: PartPlan) => ParsingJob;
    FileJob: new (plan: FilePlan) => ParsingJob;
  };
  var reportPanic: (message: string) => void;
}
