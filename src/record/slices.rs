//! Accumulates slices.
