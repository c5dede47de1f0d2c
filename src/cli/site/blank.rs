//! Joins the site's files into the one page that a report is saved in.

use super::sources::{ENGINE_PARTS, Index, Sources};
use crate::cli::Failure;
use crate::share::saved::REPORT_START;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use std::io::Write;

/// `www/engine/assets.js` reads this element, and one for each part of the engine.
const WORKER_START: &str = r#"<script type="text/plain" id="gclens-worker">"#;

const CHARSET: &str = r#"<meta charset="utf-8">"#;

pub(super) fn blank_page(sources: &Sources<'_>) -> Result<String, Failure> {
    let (Index { html, style, modules, .. }, glue) = (sources.index()?, sources.text("engine.js")?);
    let worker = STANDARD.encode(format!("{glue}\n{}", sources.worker()?));
    let mut engine = String::new();
    for name in ENGINE_PARTS {
        let packed = STANDARD.encode(gzip(sources.bytes(name)?));
        engine += &format!("<script type=\"text/plain\" id=\"gclens-{name}\">{packed}</script>\n");
    }
    // Either would change where the browser ends the element.
    let script = (glue + &modules).replace("</script", r"<\/script").replace("<!--", r"<\!--");
    let head = format!(
        "{CHARSET}\n{REPORT_START}</script>\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n\
         <style>{style}</style>\n{WORKER_START}{worker}</script>\n{engine}\
         <script type=\"module\">{script}</script>",
        policy(&script, &style),
    );
    Ok(html.replacen(CHARSET, &head, 1))
}

/// Only the page's own script and style apply, and nothing can be fetched or sent.
fn policy(script: &str, style: &str) -> String {
    let [script, style] = [script, style].map(|text| STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; script-src 'sha256-{script}' 'wasm-unsafe-eval'; worker-src blob:; \
         style-src 'sha256-{style}'; img-src data: blob:; base-uri 'none'; form-action 'none'"
    )
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails when a module of the page takes a form that the bundler does not know.
    #[test]
    fn the_real_page_joins_into_one_file() {
        let read = |path: &str| match path.starts_with("engine.") {
            true => Some(&b"engine"[..]),
            false => std::fs::read(format!("{}/www/{path}", env!("CARGO_MANIFEST_DIR")))
                .ok()
                .map(|it| &*it.leak()),
        };
        let page = blank_page(&Sources(&read)).unwrap();
        assert!(crate::share::saved::is_saved_page(&page.as_bytes()[..512]));
        assert_eq!(page.matches("Content-Security-Policy").count(), 1);
        for reference in
            ["\nimport ", "\nexport ", "import.meta", " src=\"", "url(\"..", "rel=\"stylesheet"]
        {
            assert!(!page.contains(reference), "{reference}");
        }
    }
}
