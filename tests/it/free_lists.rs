//! free lists
