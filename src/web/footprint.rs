//! The sizes that the user types beside the footprint.

use super::Session;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    /// The bytes in a size such as `2GiB`.
    pub fn parse_size(&self, text: &str) -> Result<f64, JsError> {
        crate::base::typed::parse_size(text)
            .map(|bytes| bytes as f64)
            .map_err(|why| JsError::new(&why))
    }
}
