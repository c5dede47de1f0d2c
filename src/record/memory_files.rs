//! Accumulates memory files.
