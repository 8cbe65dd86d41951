//! The `hakofuzz` command.

fn main() -> std::process::ExitCode {
    hakofuzz::cli::main()
}
