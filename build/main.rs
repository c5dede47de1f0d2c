//! With the `page` feature, writes the engine and the joined scripts to the folder `GCLENS_BUILT`.
//! `src/main.rs` embeds that beside `www/`, so that the command carries the whole site.
//!
//! Cargo compiles the library only after this script has ended, and again whenever it has run.
//! `build.sh` avoids both: it names the folder itself, compiles the engine beside the library, and
//! later runs this script with `engine FILE` or `scripts`.

#[cfg(feature = "page")]
mod engine;
#[cfg(feature = "page")]
mod graph;
#[cfg(feature = "page")]
mod module;
#[cfg(feature = "page")]
mod parts;
#[cfg(feature = "page")]
mod pointers;
#[cfg(feature = "page")]
mod scripts;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "page")]
    if let Err(error) = build_page() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

#[cfg(feature = "page")]
fn build_page() -> Result<(), Box<dyn std::error::Error>> {
    use std::env;
    use std::path::PathBuf;

    println!("cargo::rerun-if-env-changed=GCLENS_BUILT");
    if let Some(folder) = env::var_os("GCLENS_BUILT").map(PathBuf::from) {
        return match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            [task, wasm] if task == "engine" => engine::bind(wasm.as_ref(), &folder),
            [task] if task == "scripts" => Ok(scripts::write(&folder)?),
            _ => Err("usage: engine FILE | scripts".into()),
        };
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let folder = out.join("built");
    println!("cargo::rustc-env=GCLENS_BUILT={}", folder.display());
    if cfg!(clippy) {
        // Linting runs nothing, and would pay for a build of its own.
        return Ok(std::fs::create_dir_all(folder)?);
    }
    for input in ["src", "www", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={input}");
    }
    engine::bind(&engine::compile(&out.join("wasm"))?, &folder)?;
    Ok(scripts::write(&folder)?)
}
