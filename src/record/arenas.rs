//! Accumulates arenas.
