//! The `gclens` command.

fn main() -> std::process::ExitCode {
    gclens::cli::main()
}
