declare const RELEASE: {
  folder: string;
  /** In that folder, and needed by every page. */
  files: string[];
  /** Below the root, and stored once they have been used. */
  optional: string[];
};
