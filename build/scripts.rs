//! Joins the modules of `www/` into one script for the page and one for its workers. Each is one
//! request, and also runs from a file.

use anyhow::{Error, anyhow, bail};
use std::path::Path;
use swc_bundler::{Bundler, Config, Hook, Load, ModuleData, ModuleRecord, ModuleType, Resolve};
use swc_common::sync::Lrc;
use swc_common::{FileName, GLOBALS, Globals, SourceMap, Span, Spanned};
use swc_ecma_ast::{EsVersion, KeyValueProp};
use swc_ecma_codegen::Emitter;
use swc_ecma_codegen::text_writer::JsWriter;
use swc_ecma_loader::resolve::Resolution;
use swc_ecma_parser::{Syntax, parse_file_as_module};

/// To `joined/` in the folder. The working directory is the project's.
pub fn write(folder: &Path) -> Result<(), Error> {
    let folder = folder.join("joined");
    std::fs::create_dir_all(&folder)?;
    for entry in ["main.js", "worker.js"] {
        let (script, path) = (join(&Path::new("www").join(entry))?, folder.join(entry));
        // A newer file would link the command again.
        if std::fs::read(&path).ok().as_ref() != Some(&script) {
            std::fs::write(path, script)?;
        }
    }
    Ok(())
}

fn join(entry: &Path) -> Result<Vec<u8>, Error> {
    let (globals, files) = (Globals::new(), Files(Lrc::default()));
    // A page opened from a file cannot start a module worker.
    let config = Config { module: ModuleType::Iife, ..Config::default() };
    let hook = Box::new(files.clone());
    let mut bundler = Bundler::new(&globals, files.0.clone(), &files, &files, config, hook);
    let entries = [(String::new(), FileName::Real(entry.canonicalize()?))];
    let bundles = GLOBALS.set(&globals, || bundler.bundle(entries.into()))?;
    let [bundle] = &bundles[..] else { bail!("{} gives several scripts", entry.display()) };
    let mut script = b"\"use strict\";".to_vec();
    let mut emitter = Emitter {
        cfg: swc_ecma_codegen::Config::default().with_minify(true),
        cm: files.0.clone(),
        comments: None,
        wr: JsWriter::new(files.0.clone(), "\n", &mut script, None),
    };
    emitter.emit_module(&bundle.module)?;
    Ok(script)
}

#[derive(Clone)]
struct Files(Lrc<SourceMap>);

impl Resolve for Files {
    fn resolve(&self, base: &FileName, relative: &str) -> Result<Resolution, Error> {
        let path = Path::new(&base.to_string()).with_file_name(relative).canonicalize()?;
        Ok(Resolution { filename: FileName::Real(path), slug: None })
    }
}

impl Load for Files {
    fn load(&self, name: &FileName) -> Result<ModuleData, Error> {
        let file = self.0.load_file(name.to_string().as_ref())?;
        let (syntax, mut errors) = (Syntax::default(), Vec::new());
        let module = parse_file_as_module(&file, syntax, EsVersion::latest(), None, &mut errors);
        let module = errors.into_iter().next().map_or(module, Err).map_err(|error| {
            let line = self.0.lookup_char_pos(error.span().lo).line;
            anyhow!("{name}:{line}: {}", error.kind().msg())
        })?;
        Ok(ModuleData { fm: file, module, helpers: Default::default() })
    }
}

impl Hook for Files {
    fn get_import_meta_props(
        &self,
        _: Span,
        of: &ModuleRecord,
    ) -> Result<Vec<KeyValueProp>, Error> {
        bail!("{} uses import.meta, which a saved report lacks", of.file_name)
    }
}
