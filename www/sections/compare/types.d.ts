export type CompareCalls = {};
export type CompareOverview = {};
