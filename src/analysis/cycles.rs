//! A cycle's figures, from its slices.
