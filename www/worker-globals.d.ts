// What the generated engine.js gives the worker, as far as worker.js itself calls it.

interface EngineSession {
  begin_file(name: string): void;
  begin_folder(name: string): void;
  begin_file_in_folder(name: string): void;
  fail_file(why: string): void;
  add_site_file(path: string, bytes: Uint8Array): void;
  push(chunk: Uint8Array): boolean;
  finish(): unknown;
  begin_excerpt(event: [string, number]): { input: number; offset: number; file: string } | null;
  push_excerpt(chunk: Uint8Array): boolean;
  finish_excerpt(): [number, string][];
  chart_height(request: object): number;
  draw(request: object, context: OffscreenCanvasRenderingContext2D): object;
}

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  Session: new () => EngineSession;
};

declare var reportPanic: (message: string) => void;
