export type FreeListFields = {};
