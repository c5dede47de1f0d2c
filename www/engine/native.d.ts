// docs/runtimes/native-memory.md explains the fields.

export interface NativeSize {
  reserved_bytes: number;
  committed_bytes: number;
  committed_change_bytes?: number;
}

export interface NativeTag extends NativeSize {
  name: string;
}

export interface MemoryFile {
  name: string;
  range_count: number;
  committed_bytes: number;
}

export interface Snapshot extends Partial<NativeSize> {
  at_ms?: number;
  partial?: boolean;
  tags: NativeTag[];
  files?: MemoryFile[];
}

export interface TagGrowth {
  name: string;
  first_bytes: number;
  last_bytes: number;
  growth_bytes: number;
}

export interface NativeSite extends NativeSize {
  kind: "malloc" | "mmap" | "file";
  tag?: string;
  count?: number;
  stack: string[];
}

export interface NativeFields {
  native?: Snapshot[];
  native_growth?: TagGrowth[];
  native_sites?: NativeSite[];
}
