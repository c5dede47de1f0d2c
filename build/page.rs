//! Writes `site.rs`: every file of the site by its path, the generated engine included.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn build() -> Outcome<()> {
    for watched in ["build", "src", "www", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={watched}");
    }
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let generated = out.join("engine");
    require_target()?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(compile_engine(&root, &out.join("wasm"))?)
        .out_name("engine")
        // A classic script, because a page opened from a file cannot start a module worker.
        .no_modules(true)?
        .typescript(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&generated)?;

    let mut entries = Vec::new();
    list_files(&root.join("www"), "", &mut entries)?;
    list_files(&generated, "", &mut entries)?;
    entries.sort();
    Ok(fs::write(out.join("site.rs"), format!("&[\n{}]\n", entries.concat()))?)
}

fn require_target() -> Outcome<()> {
    let print = ["--print", "target-libdir", "--target", TARGET];
    let folder = Command::new(env::var("RUSTC")?).args(print).output()?.stdout;
    if Path::new(String::from_utf8(folder)?.trim()).is_dir() {
        return Ok(());
    }
    Err(format!(
        "gclens builds its page for WebAssembly. Run `rustup target add {TARGET}`, or leave the \
         page out with `--no-default-features --features cli`."
    )
    .into())
}

fn compile_engine(root: &Path, target_dir: &Path) -> Outcome<PathBuf> {
    let profile = if env::var("PROFILE")? == "release" { "wasm" } else { "wasm-dev" };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args([
            "rustc",
            "--lib",
            "--crate-type",
            "cdylib",
            "--target",
            TARGET,
            "--profile",
            profile,
        ])
        .args(["--no-default-features", "--features", "web", "--target-dir"])
        .arg(target_dir)
        // With the outer build's folder it would wait for ever on that build's lock.
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        // The host's flags would break the link.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the WebAssembly build failed".into());
    }
    Ok(target_dir.join(TARGET).join(profile).join("gclens.wasm"))
}

fn list_files(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> Outcome<()> {
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let name = name.to_string_lossy();
        if path.is_dir() {
            list_files(&path, &format!("{prefix}{name}/"), entries)?;
        } else if !name.starts_with('.') && !name.ends_with(".d.ts") {
            entries.push(format!(
                "    ({:?}, include_bytes!({path:?})),\n",
                format!("{prefix}{name}")
            ));
        }
    }
    Ok(())
}
