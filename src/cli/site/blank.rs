//! Joins the site's files into the one page that a report is saved in.

use super::sources::{Index, Sources};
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

pub(super) fn blank_page(sources: &Sources) -> Result<String, Failure> {
    let (Index { html, style, modules, .. }, glue) = (sources.index()?, sources.text("engine.js")?);
    let worker = STANDARD.encode(format!("{glue}\n{}", sources.script("worker.js")?));
    let mut engine = String::new();
    for (name, bytes) in sources.engine_parts() {
        let packed = STANDARD.encode(gzip(bytes));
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

    #[test]
    fn the_real_page_joins_into_one_file() {
        let www = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("www");
        let styles = www.join("styles").read_dir().unwrap();
        let styles = styles.map(|it| format!("styles/{}", it.unwrap().file_name().display()));
        let read =
            |name: String| (&*name.clone().leak(), &*std::fs::read(www.join(name)).unwrap().leak());
        let own = styles.chain(["index.html", "icon.svg"].map(String::from)).map(read);
        let built = ["engine.js", "engine.wasm", "joined/main.js", "joined/worker.js"];
        let files: Vec<_> = own.chain(built.map(|name| (name, &b"'</script>'"[..]))).collect();
        let page = blank_page(&Sources(files.leak())).unwrap();
        assert_eq!(page.matches("<script").count(), page.matches("</script").count());
        assert!(crate::share::saved::is_saved_page(&page.as_bytes()[..512]));
        assert_eq!(page.matches("Content-Security-Policy").count(), 1);
        for reference in [" src=\"", "url(\"..", "rel=\"stylesheet"] {
            assert!(!page.contains(reference), "{reference}");
        }
    }
}
