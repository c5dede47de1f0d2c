//! Imports follow the layers that `docs/architecture.md` lists.

use crate::support::project_path;
use std::path::{Component, Path, PathBuf};

/// A layer may import those before it.
const RUST: [&str; 21] = [
    "base",
    "model",
    "input",
    "accumulate",
    "import",
    "analysis",
    "report",
    "findings",
    "dataset",
    "fleet",
    "render",
    "chart",
    "compare",
    "share",
    "trace",
    "load",
    "record",
    "query",
    "engine",
    "web",
    "cli",
];
const PAGE: [&str; 9] =
    ["engine", "ui", "app", "widgets", "share", "sections", "shell", "main", "worker"];

/// The layers from `analysis` to `trace` see the model, and not how it was read.
fn may_import(layers: &[&str], from: &str, to: &str) -> bool {
    let rank = |name: &str| layers.iter().position(|&layer| layer == name);
    let is_between = |name, first, last| (rank(first)..=rank(last)).contains(&rank(name));
    let skips_the_model = layers == RUST
        && is_between(from, "analysis", "trace")
        && is_between(to, "input", "import");
    rank(to).is_some() && rank(to) <= rank(from) && !skips_the_model
}

fn layer_of(path: &Path) -> &str {
    path.iter().next().unwrap().to_str().unwrap().split(['.', '-']).next().unwrap()
}

/// What a line of Rust names outside its layer. Anything that is no layer, such as `{` or a
/// re-export at the root, would hide an edge, and so counts as a wrong one.
fn rust_targets(path: &Path, line: &str) -> Vec<String> {
    let code = line.split("//").next().unwrap();
    let name =
        |rest: &str| rest.chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    let mut targets: Vec<String> = code.split("crate::").skip(1).map(name).collect();
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    if code.contains(&"super::".repeat(depth)) {
        targets.push("super".to_owned());
    }
    targets
}

fn page_targets(path: &Path, line: &str) -> Vec<String> {
    let resolved = |relative: &str| {
        let mut target = path.parent().unwrap().to_owned();
        for part in Path::new(relative).components() {
            match part {
                Component::ParentDir => drop(target.pop()),
                Component::Normal(name) => target.push(name),
                _ => {}
            }
        }
        layer_of(&target).to_owned()
    };
    let is_module = |text: &&str| text.starts_with('.') && text.ends_with(".js");
    line.split('"').filter(is_module).map(resolved).collect()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Each as `file:line: from imports to`. A file's own tests may use any layer.
fn wrong_edges(path: &Path, text: &str) -> Vec<String> {
    let is_rust = path.extension().is_some_and(|it| it == "rs");
    let (layers, from) = (if is_rust { &RUST[..] } else { &PAGE[..] }, layer_of(path));
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let edges = (1..).zip(code.lines()).flat_map(|(number, line)| {
        let targets = if is_rust { rust_targets(path, line) } else { page_targets(path, line) };
        let wrong = targets.into_iter().filter(|to| !may_import(layers, from, to));
        wrong.map(move |to| format!("{}:{number}: {from} imports {to}", path.display()))
    });
    edges.collect()
}

#[test]
fn imports_follow_the_layers() {
    for root in ["src", "www"].map(project_path) {
        let mut sources = files_below(&root);
        sources.retain(|path| {
            let name = path.file_name().unwrap().to_str().unwrap();
            [".rs", ".js", ".ts"].iter().any(|end| name.ends_with(end))
                && !["tests.rs", "testing.rs"].contains(&name)
        });
        assert!(sources.len() > 50, "{} has only {} sources", root.display(), sources.len());
        let edges = |path: &PathBuf| {
            wrong_edges(path.strip_prefix(&root).unwrap(), &std::fs::read_to_string(path).unwrap())
        };
        let wrong: Vec<_> = sources.iter().flat_map(edges).collect();
        assert!(wrong.is_empty(), "in {}:\n{}", root.display(), wrong.join("\n"));
    }
}

#[test]
fn a_wrong_edge_is_named_by_file_and_line() {
    let wrong = |path: &str, text: &str| wrong_edges(Path::new(path), text);
    assert_eq!(
        wrong("model/run.rs", "use crate::base::Nanos;\nuse crate::load::Loader;"),
        ["model/run.rs:2: model imports load"]
    );
    for text in [
        "use crate::import::FORMATS;",
        "use crate::{base, load};",
        "crate::Trace",
        "use super::load;",
    ] {
        assert_eq!(wrong("report/mod.rs", text).len(), 1, "{text}");
    }
    assert_eq!(
        wrong("ui/dom.js", r#"/** @import { A } from "../app/a.js" */"#),
        ["ui/dom.js:1: ui imports app"]
    );
}

#[test]
fn the_architecture_page_lists_the_same_layers() {
    let page = std::fs::read_to_string(project_path("docs/architecture.md")).unwrap();
    for (root, layers) in [("src", &RUST[..]), ("www", &PAGE[..])] {
        let start = format!("| `{root}/");
        let listed =
            page.lines().filter_map(|line| line.strip_prefix(&start)?.split(['`', '.']).next());
        assert_eq!(listed.collect::<Vec<_>>(), layers);
    }
}
