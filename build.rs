//! With the `page` feature, builds the engine for WebAssembly and lists the page's files, so that
//! the command carries the whole site.

#[cfg(feature = "page")]
#[path = "build/page.rs"]
mod page;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "page")]
    if let Err(error) = page::build() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
