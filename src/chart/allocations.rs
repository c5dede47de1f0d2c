//! Not drawn yet.

use super::figure::Figure;
use super::{Look, Scene};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub(crate) struct Options {}

pub(super) fn height(_scene: &Scene<'_>, _options: &Options, _look: &Look) -> i32 {
    240
}

pub(super) fn draw(_figure: &mut Figure<'_>, _scene: &Scene<'_>, _options: &Options) {}

/// What the flame graph keeps between draws.
#[derive(Default)]
pub(crate) struct FlameCache {}
