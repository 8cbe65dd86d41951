//! The `hakofuzz` command. What is process-wide, such as signal handlers and the panic hook, is set up here and in
//! [`cli`], and never by the library.

mod cli;

fn main() -> std::process::ExitCode {
    // A panic of a lowering under test is a finding, and is reported as one.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !hakofuzz_engines::is_catching_panics() {
            report(info);
        }
    }));
    // The stack is our own, so that the nesting limit holds under any `ulimit -s`.
    (stacker::grow(hakofuzz::campaign::Campaign::STACK, cli::main) as u8).into()
}
