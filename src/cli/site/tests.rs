//! Writes the list of formats into the page, which shows it before the engine has come.

use crate::import::FORMATS;

#[test]
fn the_page_lists_the_formats_of_the_engine() {
    let entry = |it: &crate::import::Format| serde_json::json!({ "runtime": it.runtime, "title": it.title, "recording": it.recording });
    let list = serde_json::Value::from_iter(FORMATS.iter().map(entry));
    let text = format!(
        "// Generated from src/import. See docs/development.md.\n\nexport const FORMATS = {list:#};\n"
    );
    crate::testing::assert_generated("www/engine/formats.js", &text);
}
