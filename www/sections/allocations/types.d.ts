export type AllocationFields = {};
