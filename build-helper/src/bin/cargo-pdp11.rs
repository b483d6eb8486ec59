//! The `cargo pdp11` command.

fn main() -> std::process::ExitCode {
    pdp11_build_helper::cli::main(std::env::args_os().collect())
}
