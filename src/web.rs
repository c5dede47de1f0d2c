//! What the page calls. It converts between JavaScript's values and the engine's, and nothing more.

mod package;

use crate::chart::Backend;
use crate::engine::{self, Failure};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvasRenderingContext2d;

#[wasm_bindgen]
extern "C" {
    /// Defined by the page. A panic would otherwise reach it as a bare `unreachable`.
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// One trace, and what the user has selected in it.
#[wasm_bindgen]
pub struct Session(engine::Session);

#[wasm_bindgen]
impl Session {
    /// A session with nothing loaded.
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
        Self(engine::Session::default())
    }

    /// Takes `{ method: argument }`, and gives the reply as JSON text.
    pub fn answer(&mut self, request: JsValue) -> Result<String, JsError> {
        self.0.answer(argument(request)?).map_err(thrown)
    }

    /// See [`crate::Loader::push`].
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.0.push(chunk)
    }

    /// Takes what a `PartJob` gave. Returns false if the part's bytes must be pushed instead.
    pub fn append_part(&mut self, part: &[u8]) -> bool {
        self.0.append_part(part)
    }

    /// Takes what a `FileJob` gave. Returns false if the file must be begun and pushed instead.
    pub fn adopt_file(&mut self, file: &[u8]) -> bool {
        self.0.adopt_file(file)
    }

    /// A session that can draw the timeline of what has been loaded so far.
    pub fn partial(&self) -> Option<Session> {
        self.0.partial().map(Self)
    }

    /// Says whether more of the file is needed.
    pub fn push_excerpt(&mut self, chunk: &[u8]) -> bool {
        self.0.push_excerpt(chunk)
    }

    /// Draws on a context that is scaled to CSS pixels, and gives `Drawn` as JSON text.
    pub fn draw(
        &self,
        request: JsValue,
        context: &OffscreenCanvasRenderingContext2d,
    ) -> Result<String, JsError> {
        let request = self.0.on_clock(argument(request)?);
        let drawn = self.0.draw(&request, |size| Backend::Pixels(context, size)).map_err(thrown)?;
        Ok(crate::base::json::to_compact(&drawn))
    }

    /// As bytes, since it may be longer than a string can be.
    pub fn saved_page(&self, request: JsValue, blank: &str) -> Result<Vec<u8>, JsError> {
        Ok(self.0.saved_page(&argument(request)?, blank).map_err(thrown)?.into_bytes())
    }
}

/// Parses one part of a large file, in a worker of its own.
#[wasm_bindgen]
pub struct PartJob(engine::parts::PartJob);

#[wasm_bindgen]
impl PartJob {
    /// Takes a `PartPlan`.
    #[wasm_bindgen(constructor)]
    pub fn start(plan: JsValue) -> Result<Self, JsError> {
        Ok(Self(engine::parts::PartJob::new(argument(plan)?)))
    }

    /// Returns false once the part is of no use.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.0.push(chunk)
    }

    /// For `Session::append_part`.
    pub fn finish(self) -> Option<Vec<u8>> {
        self.0.finish()
    }
}

/// Parses one of several files, in a worker of its own.
#[wasm_bindgen]
pub struct FileJob(engine::apart::FileJob);

#[wasm_bindgen]
impl FileJob {
    /// Takes a `FilePlan`.
    #[wasm_bindgen(constructor)]
    pub fn start(plan: JsValue) -> Result<Self, JsError> {
        Ok(Self(engine::apart::FileJob::new(argument(plan)?)))
    }

    /// Returns false once the rest of the file is not needed.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.0.push(chunk)
    }

    /// For `Session::adopt_file`.
    pub fn finish(self) -> Option<Vec<u8>> {
        self.0.finish()
    }
}

fn argument<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| thrown(error.into()))
}

fn thrown(failure: Failure) -> JsError {
    JsError::new(&failure.to_string())
}
