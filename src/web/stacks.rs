//! The flame graph's words and its keyboard.

use super::{Reply, Session, argument, reply};
use crate::chart::allocations::Focus;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Session {
    /// The frame that is zoomed to, with its neighbours; null for a run without allocations.
    pub fn flame_focus(&self, options: JsValue) -> Reply {
        reply(&Focus::of(&self.scene()?, &argument(options)?))
    }
}
