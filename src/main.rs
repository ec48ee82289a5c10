//! The `knownfail` program.

fn main() -> std::process::ExitCode {
    knownfail::cli::run(std::env::args_os().collect())
}
