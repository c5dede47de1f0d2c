//! The `gclens` command.

#[cfg(feature = "page")]
fn main() -> std::process::ExitCode {
    static WWW: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/www");
    static BUILT: include_dir::Dir<'_> = include_dir::include_dir!("$GCLENS_BUILT");
    let (mut folders, mut files) = (vec![&WWW, &BUILT], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|it| Some((it.path().to_str()?, it.contents()))));
    }
    files.retain(|(path, _)| !path.ends_with(".d.ts") && !path.ends_with(".json"));
    gclens::cli::main_with_page(files.leak())
}

#[cfg(not(feature = "page"))]
fn main() -> std::process::ExitCode {
    gclens::cli::main()
}
