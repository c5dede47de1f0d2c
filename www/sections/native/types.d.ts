export type NativeFields = {};
