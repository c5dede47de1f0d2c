//! The page's files as they lie in `www/`, and all that its `index.html` names, gathered.

use super::Files;
use crate::cli::Failure;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Clone, Copy)]
pub(super) struct Sources(pub Files);

#[derive(Default)]
pub(super) struct Index {
    /// Without its policy, styles and scripts, and with its icon inside.
    pub html: String,
    /// The element that holds its Content-Security-Policy.
    pub policy: String,
    pub style: String,
    pub modules: String,
}

impl Sources {
    pub fn index(&self) -> Result<Index, Failure> {
        let mut index = Index::default();
        for line in self.text("index.html")?.lines() {
            if let Some(path) = between(line, r#"rel="stylesheet" href=""#, "\"") {
                index.style += &self.style(path)?;
            } else if let Some(path) = between(line, r#"<script type="module" src=""#, "\"") {
                index.modules += &self.script(path)?;
            } else if let Some(path) = between(line, r#"rel="icon" href=""#, "\"") {
                index.html += &(line.replace(path, &self.image(path)?) + "\n");
            } else if line.contains("Content-Security-Policy") {
                line.trim().clone_into(&mut index.policy);
            } else if !line.contains("<script defer") {
                index.html.extend([line, "\n"]);
            }
        }
        Ok(index)
    }

    /// A module with all that it imports. See `build/scripts.rs`.
    pub fn script(&self, path: &str) -> Result<String, Failure> {
        self.text(&format!("joined/{path}"))
    }

    pub fn engine_parts(&self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        self.0.iter().copied().filter(|file| file.0.ends_with(".wasm"))
    }

    pub fn bytes(&self, path: &str) -> Result<&'static [u8], Failure> {
        let found = self.0.iter().find(|file| file.0 == path).map(|file| file.1);
        found.ok_or_else(|| Failure(format!("the page's file {path} is missing")))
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

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(line.split_once(start)?.1.split_once(end)?.0)
}

/// The path of the file that the one at `from` calls `relative`.
fn resolve(from: &str, relative: &str) -> String {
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
