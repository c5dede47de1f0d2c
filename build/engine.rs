//! Writes the engine's WebAssembly and its JavaScript glue to `OUT_DIR/engine`.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn build() -> Outcome<()> {
    for watched in ["src", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={watched}");
    }
    println!("cargo::rerun-if-env-changed=CARGO_PROFILE_WASM_LTO");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let generated = out.join("engine");
    if cfg!(clippy) {
        // Linting runs nothing, and would pay for a build of its own.
        return Ok(std::fs::create_dir_all(generated)?);
    }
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

    Ok(())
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
