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

/// For `with`: a value as a string of JSON, inside another format.
pub(crate) mod as_text {
    use serde::de::{DeserializeOwned, Error};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&super::to_compact(value))
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
        input: D,
    ) -> Result<T, D::Error> {
        serde_json::from_slice(<&str>::deserialize(input)?.as_bytes()).map_err(Error::custom)
    }
}

pub(crate) fn or_default<'de, T: DeserializeOwned + Default, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    if_known(input).map(Option::unwrap_or_default)
}
