//! What a user asks of a trace, in the flags that the command and the npm package share.
//!
//! The command fills these types through clap. The package fills them by each flag's name, through
//! the same parsers, since clap would be a large part of the page's download.

mod choice;
#[cfg(feature = "web")]
pub(crate) mod job;
mod link;
mod range;
pub(crate) mod requests;
mod runs;

use crate::dataset::NeedsRows;
use crate::load::LoadError;
use crate::share::ShareError;
pub(crate) use choice::{Choice, ChoiceArgs};
pub(crate) use link::LinkArgs;
pub(crate) use range::RangeArgs;
pub(crate) use requests::{RequestArgs, parse_shift_ms};
pub(crate) use runs::Runs;

/// Takes a remark that belongs beside the output, as on standard error.
pub(crate) type Tell = fn(&str);

/// Wrong usage, or input that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Failure(pub String);

macro_rules! failure_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self(error.to_string())
            }
        }
    )*};
}
failure_from!(LoadError, NeedsRows, ShareError, String);
