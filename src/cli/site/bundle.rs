//! Joins the page's modules into one script, which is one request and also runs from a file.
//!
//! It knows only the forms that the page uses, as the formatter lays them out: named imports from
//! relative paths, and `export` before a declaration.

use super::sources::{Sources, resolve};
use crate::cli::Failure;
use foldhash::HashMap;

const DECLARATIONS: [&str; 5] = ["function ", "function* ", "async function ", "const ", "class "];

/// Each module becomes a function that is called after those that it imports.
pub(super) fn bundle(entry: &str, site: &Sources<'_>) -> Result<String, Failure> {
    let mut bundler = Bundler { site, is_done: HashMap::default(), script: String::new() };
    bundler.add(entry)?;
    Ok(format!("const $modules = {{}};\n{}", bundler.script))
}

struct Bundler<'a, 'b> {
    site: &'a Sources<'b>,
    is_done: HashMap<String, bool>,
    script: String,
}

impl Bundler<'_, '_> {
    fn add(&mut self, path: &str) -> Result<(), Failure> {
        if self.is_done.contains_key(path) {
            return Ok(());
        }
        self.is_done.insert(path.to_owned(), false);
        let refusal =
            |why: &str| Failure(format!("the page's file {path} cannot be joined: {why}"));
        let source = self.site.text(path)?;
        let (mut body, mut exports) = (String::new(), Vec::new());
        let mut lines = source.lines().filter(|line| !is_comment(line.trim()));
        while let Some(line) = lines.next() {
            if let Some(start) = line.strip_prefix("import ") {
                let mut import = start.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().ok_or(refusal("an import does not end"))?;
                }
                let (names, from) =
                    parse_import(&import).ok_or(refusal("it has an import that is not by name"))?;
                body += &self.bind(names, &resolve(path, from))?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(
                    declared_name(declaration)
                        .ok_or(refusal("it has an export that is no declaration"))?,
                );
                body += declaration;
            } else {
                body += line;
            }
            body.push('\n');
        }
        let exports = exports.join(", ");
        self.script +=
            &format!("$modules[{path:?}] = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
        self.is_done.insert(path.to_owned(), true);
        Ok(())
    }

    fn bind(&mut self, names: &str, path: &str) -> Result<String, Failure> {
        self.add(path)?;
        match self.is_done[path] {
            true => Ok(format!("const {{{}}} = $modules[{path:?}];", names.replace(" as ", ": "))),
            false => Err(Failure(format!("the page's file {path} is in an import cycle"))),
        }
    }
}

/// They are a quarter of the download.
fn is_comment(line: &str) -> bool {
    let is_in_block =
        ["/**", "* ", "*/"].iter().any(|start| line.starts_with(start)) || line == "*";
    line.starts_with("// ") || is_in_block && line.split_once("*/").is_none_or(|it| it.1.is_empty())
}

/// The names and the path of `{ a, b as c } from "./x.js";`.
fn parse_import(import: &str) -> Option<(&str, &str)> {
    let (names, from) = import.strip_prefix('{')?.split_once("} from \"")?;
    Some((names, from.strip_suffix("\";").filter(|from| from.starts_with('.'))?))
}

fn declared_name(declaration: &str) -> Option<&str> {
    let rest = DECLARATIONS.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    let name = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next();
    name.filter(|name| !name.is_empty())
}
