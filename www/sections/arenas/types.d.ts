export type ArenaFields = {};
