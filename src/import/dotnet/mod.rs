//! .NET's EventPipe traces.

pub(super) mod meaning;
pub(super) mod nettrace;
