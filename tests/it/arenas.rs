//! arenas
