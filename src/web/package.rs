//! What the npm package calls. `npm/engine.d.ts` declares the same.

use crate::base::json::to_compact;
use crate::query::job::{self, Refusal};
use crate::render::screen::Size;
use crate::render::terminal::plain_lines;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Defined by the package, for what the command says on standard error.
    #[wasm_bindgen(js_name = reportRemark)]
    fn report_remark(message: &str);
}

/// Its methods throw a `Refusal` as JSON text.
#[wasm_bindgen]
pub struct Job(job::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| super::report_panic(&panic.to_string())));
        Self(job::Job::new(|remark| report_remark(&plain_lines(remark))))
    }

    pub fn set(&mut self, flag: &str, text: &str) -> Result<(), String> {
        self.0.set(flag, text).map_err(|failure| thrown(failure.into()))
    }

    pub fn fit(&mut self, columns: usize, rows: usize) {
        self.0.fit(Size { columns, rows });
    }

    pub fn expect_requests(&mut self, name: &str) {
        self.0.expect_requests(name);
    }

    pub fn begin_folder(&mut self, name: &str) {
        self.0.loader.begin_folder(name);
    }

    pub fn begin_file(&mut self, name: &str, is_in_folder: bool) {
        match is_in_folder {
            true => self.0.loader.begin_file_in_folder(name),
            false => self.0.loader.begin_file(name),
        }
    }

    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.0.loader.push(chunk)
    }

    pub fn fail_file(&mut self, why: String) {
        self.0.loader.fail_file(why);
    }

    pub fn end_baseline(&mut self) -> Result<(), String> {
        self.0.end_baseline().map_err(thrown)
    }

    pub fn report(&mut self) -> Result<String, String> {
        self.0.report().map_err(thrown)
    }

    pub fn link(&mut self) -> Result<String, String> {
        self.0.link().map_err(thrown)
    }

    pub fn svg(&mut self, name: Option<String>) -> Result<Vec<u8>, String> {
        self.0.svg(name.as_deref()).map_err(thrown)
    }
}

/// Messages quote the input, and end up on terminals.
fn thrown(mut refusal: Refusal) -> String {
    refusal.message = plain_lines(&refusal.message);
    to_compact(&refusal)
}
