//! Accumulates free lists.
