//! Joins the site's files into the one page that a report is saved in.

use super::bundle;
use crate::cli::Failure;
use crate::share::saved::REPORT_START;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use std::io::Write;

/// `www/engine/assets.js` reads the elements with these ids.
const WORKER_START: &str = r#"<script type="text/plain" id="gclens-worker">"#;
const ENGINE_START: &str = r#"<script type="text/plain" id="gclens-engine">"#;
const CHARSET: &str = r#"<meta charset="utf-8">"#;

/// The files of the site, by their paths below its root.
pub(super) struct Site<'a>(pub &'a dyn Fn(&str) -> Option<&'a [u8]>);

impl<'a> Site<'a> {
    pub fn blank_page(&self) -> Result<String, Failure> {
        let worker = self.text("engine.js")? + "\n" + &self.text("worker.js")?;
        let engine = self.bytes("engine_bg.wasm")?;
        let (mut page, mut style, mut script) = (String::new(), String::new(), String::new());
        for line in self.text("index.html")?.lines() {
            if let Some(path) = between(line, r#"rel="stylesheet" href=""#, "\"") {
                style += &self.style(path)?;
            } else if let Some(path) = between(line, r#"<script type="module" src=""#, "\"") {
                script += &bundle::bundle(path, self)?;
            } else if let Some(path) = between(line, r#"<script defer src=""#, "\"") {
                script += &self.text(path)?;
            } else if let Some(path) = between(line, r#"rel="icon" href=""#, "\"") {
                page += &(line.replace(path, &self.image(path)?) + "\n");
            } else if !line.contains("Content-Security-Policy") {
                page.extend([line, "\n"]);
            }
        }

        // Either would change where the browser ends the element.
        let script = script.replace("</script", r"<\/script").replace("<!--", r"<\!--");
        let head = format!(
            "{CHARSET}\n{REPORT_START}</script>\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n\
             <style>{style}</style>\n{WORKER_START}{}</script>\n{ENGINE_START}{}</script>\n\
             <script type=\"module\">{script}</script>",
            policy(&script, &style),
            STANDARD.encode(worker),
            STANDARD.encode(gzip(engine)),
        );
        Ok(page.replacen(CHARSET, &head, 1))
    }

    fn bytes(&self, path: &str) -> Result<&'a [u8], Failure> {
        self.0(path).ok_or_else(|| Failure(format!("the page's file {path} is missing")))
    }

    /// With line ends as a browser reads them, or the hashes would not match.
    pub fn text(&self, path: &str) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(self.bytes(path)?).replace('\r', ""))
    }

    fn style(&self, path: &str) -> Result<String, Failure> {
        let source = self.text(path)?;
        let images = source.lines().filter_map(|line| between(line, "url(\"", "\")"));
        images
            .filter(|image| !image.starts_with("data:"))
            .try_fold(source.clone(), |style, image| {
                Ok(style.replace(image, &self.image(&resolve(path, image))?))
            })
    }

    fn image(&self, path: &str) -> Result<String, Failure> {
        Ok(format!("data:image/svg+xml;base64,{}", STANDARD.encode(self.bytes(path)?)))
    }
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

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(line.split_once(start)?.1.split_once(end)?.0)
}

/// The path of the file that the one at `from` calls `relative`.
pub(super) fn resolve(from: &str, relative: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|&part| part != ".") {
        match part {
            ".." => parts.truncate(parts.len().saturating_sub(1)),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails when a module of the page takes a form that the bundler does not know.
    #[test]
    fn the_real_page_joins_into_one_file() {
        let read = |path: &str| match ["engine.js", "engine_bg.wasm"].contains(&path) {
            true => Some(&b"engine"[..]),
            false => std::fs::read(format!("{}/www/{path}", env!("CARGO_MANIFEST_DIR")))
                .ok()
                .map(|it| &*it.leak()),
        };
        let page = Site(&read).blank_page().unwrap();
        assert!(crate::share::saved::is_saved_page(&page.as_bytes()[..512]));
        assert_eq!(page.matches("Content-Security-Policy").count(), 1);
        for reference in
            ["\nimport ", "\nexport ", "import.meta", " src=\"", "url(\"..", "rel=\"stylesheet"]
        {
            assert!(!page.contains(reference), "{reference}");
        }
    }
}
