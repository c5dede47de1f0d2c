// pack.js makes engine.js of the page's glue. src/web/package.rs defines the job.

export interface Job {
  set(flag: string, text: string): void;
  fit(columns: number, rows: number): void;
  expect_requests(name: string): void;
  begin_folder(name: string): void;
  begin_file(name: string, isInFolder: boolean): void;
  push(chunk: Uint8Array): boolean;
  fail_file(why: string): void;
  end_baseline(): void;
  report(): string;
  link(): string;
  svg(name?: string): Uint8Array;
}

export function newGlue(
  reportPanic: (message: string) => void,
  reportRemark: (message: string) => void,
): { (source: { module_or_path: WebAssembly.Module }): Promise<unknown>; Job: new () => Job };
