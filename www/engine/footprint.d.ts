export interface FootprintPart {
  name: string;
  kind: "live-heap" | "free-heap" | "heap" | "tag" | "unlisted" | "malloc-free" | "unexplained";
  bytes: number;
}

export interface FootprintFields {
  footprint?: {
    summary: string;
    parts: FootprintPart[];
    limit_bytes?: number;
    limit_from_log?: boolean;
    resident_bytes?: number;
    notes: string[];
  };
}

export interface FootprintCalls {
  parse_size: [string, number];
}
