//! hotspot unified
