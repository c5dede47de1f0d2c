//! Accumulates allocations.
