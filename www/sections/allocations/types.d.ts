export type AllocationFields = {};
export type AllocationCalls = {};
