export type VerdictFields = {};
