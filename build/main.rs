//! With the `page` feature, builds the engine for WebAssembly, so that the command carries the
//! whole site. `src/main.rs` embeds it beside `www/`, whose edits therefore recompile only that file.

#[cfg(feature = "page")]
mod engine;
#[cfg(feature = "page")]
mod module;
#[cfg(feature = "page")]
mod parts;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "page")]
    if let Err(error) = engine::build() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
