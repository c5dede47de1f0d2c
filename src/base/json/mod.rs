//! Writing JSON, and reading JSON that a later release may have written.

mod write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
pub(crate) use write::{collected, escape_unprintable, to_compact, to_text, write_text};

/// For `deserialize_with`: a value that does not read as a `T` is taken as absent.
pub(crate) fn if_known<'de, T: DeserializeOwned, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_slice(<&RawValue>::deserialize(input)?.get().as_bytes()).ok())
}

pub(crate) fn or_default<'de, T: DeserializeOwned + Default, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    if_known(input).map(Option::unwrap_or_default)
}
