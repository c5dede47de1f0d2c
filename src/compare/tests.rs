//! Comparisons of made-up profiles.
