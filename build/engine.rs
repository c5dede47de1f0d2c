//! Compiles the engine for WebAssembly, and writes its parts and its JavaScript glue.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

/// The first of these is in `initSync`, with which a worker changes to a module with more parts.
const STARTS_ONCE: &str = "if (wasm !== undefined) return wasm;";

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn bind(wasm: &Path, folder: &Path) -> Outcome<()> {
    let mut output = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name("engine")
        // A classic script, because a page opened from a file cannot start a module worker.
        .no_modules(true)?
        .typescript(false)
        // The parts are cut by the names that the linker wrote.
        .demangle(false)
        .generate_output()?;
    // All that it holds is embedded.
    let _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir_all(folder)?;
    for (name, bytes) in crate::parts::split(&output.wasm_mut().emit_wasm(), &std::fs::read(wasm)?)?
    {
        std::fs::write(folder.join(name), bytes)?;
    }
    let (before, after) = output.js().split_once(STARTS_ONCE).ok_or("the glue has changed")?;
    Ok(std::fs::write(folder.join("engine.js"), format!("{before}{after}"))?)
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

pub fn compile(target_dir: &Path) -> Outcome<PathBuf> {
    require_target()?;
    let profile = if env::var("PROFILE")? == "release" { "wasm" } else { "wasm-dev" };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(env::var("CARGO_MANIFEST_DIR")?)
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
        .arg("--")
        .args(include_str!("engine.flags").lines())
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
