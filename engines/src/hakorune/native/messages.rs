//! What the driver, LLVM and an executable said.

use hakofuzz_core::Trap;
use rustix::process::Signal;

use super::refusal;
use crate::hakorune::messages::{Chatter, read_run};
use crate::hakorune::wording::line_after;
use crate::sandbox::{Finished, Status};
use crate::{Breakage, Ending, ErrorKind, Obstacle, Outcome, Run, RunError, Unit};

/// What comes before each line of `opt`'s complaint.
const FROM_OPT: &str = "[llvm-mem2reg/error] ";
/// What comes before each line of the trace.
const TRACE: &str = "[llvm-route/";

/// Why the driver has made nothing of a unit, whose MIR JSON is `mir`.
pub(super) fn read_failure(finished: &Finished, unit: &Unit, mir: &str) -> Outcome<'static> {
    let stderr = &finished.stderr;
    let from_opt: String = stderr.split_inclusive('\n').filter_map(|line| line.strip_prefix(FROM_OPT)).collect();
    let no_executable = |cause: &str| Outcome::Unable(Obstacle::NoExecutable(format!("{cause:.200}")));
    match read_run(finished, &[unit.program], &Chatter::default()) {
        Outcome::Ran(Run { ending: Ending::Broke(breakage), .. }) => Outcome::Broke(breakage),
        unable @ Outcome::Unable(_) => unable,
        _ if is_an_objection(&from_opt) => Outcome::Broke(invalid_ir(&from_opt)),
        _ if stderr.contains("stage=mem2reg result=fail") => {
            no_executable(&format!("`opt` has failed: {}", from_opt.lines().next().unwrap_or("it says nothing")))
        }
        _ if stderr.contains("stage=llc result=fail") => no_executable("`llc` has failed"),
        _ if let Some(symbol) = line_after(stderr, "undefined reference to ") => {
            let symbol = symbol.trim().trim_matches(['`', '\'']);
            let gist = format!("it calls `{symbol}`, which the runtime lacks");
            Outcome::Broke(Breakage::InvalidIr { message: gist.clone(), gist })
        }
        _ if let Some(reason) = refusal::reason(stderr, unit.program, mir) => Outcome::Refused(reason),
        _ => {
            let causes = stderr.split_once("Caused by:").map_or(&**stderr, |(_, causes)| causes);
            let cause = causes.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(TRACE));
            no_executable(cause.unwrap_or("the driver says nothing"))
        }
    }
}

/// Whether `opt` objects to the module, as opposed to failing to read or write a file, or to start.
fn is_an_objection(message: &str) -> bool {
    let is_at_a_place = |line: &str| line.split_once(": error: ").is_some_and(|(at, _)| at.ends_with(char::is_numeric));
    let is_the_verifiers = !message.is_empty() && message.lines().nth(1).is_some_and(is_an_instruction);
    message.lines().next().is_some_and(is_at_a_place) || message.contains("module is broken") || is_the_verifiers
}

fn is_an_instruction(line: &str) -> bool {
    line.starts_with("  ") && line.contains('%')
}

/// The breakage that a message of LLVM's parser or verifier reports: a rule, and then the instruction that breaks it.
pub(super) fn invalid_ir(message: &str) -> Breakage {
    let mut lines = message.lines();
    let rule = lines.next().unwrap_or_default();
    let rule = rule.split_once(": error: ").map_or(rule, |(_, rule)| rule).trim_end_matches('!');
    let instruction = lines.next().unwrap_or_default().trim();
    let words: Vec<_> = rule.split(' ').map(without_a_name).collect();
    // For a use before the definition, LLVM shows the definition, which is not at fault.
    let culprit = operation(instruction).filter(|_| !rule.contains("forward referenced"));
    let place = culprit.map_or_default(|operation| format!(", in {operation}"));
    Breakage::InvalidIr { gist: words.join(" ") + &place, message: format!("{rule}: {instruction:.300}") }
}

/// A word of a rule. Only the runtime's functions have names that are the same in every program.
fn without_a_name(word: &str) -> &str {
    match word.trim_matches('\'') {
        name if name.starts_with('%') => "'%value'",
        // LLVM gives some without their sign. The types are `i1`, `i64` and the like.
        name if word.starts_with('\'')
            && !name.starts_with('@')
            && name.contains(char::is_numeric)
            && !is_a_type(name) =>
        {
            "'%value'"
        }
        name if name.starts_with("@.") => "'@constant'",
        name if name.starts_with('@') && name.contains('/') => "'@method'",
        _ => word,
    }
}

fn is_a_type(name: &str) -> bool {
    name.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
}

/// What an instruction does, in words that do not vary from program to program.
fn operation(instruction: &str) -> Option<String> {
    let action = instruction.split_once(" = ").map_or(instruction, |(_, action)| action);
    Some(match action.split(' ').next().filter(|opcode| opcode.starts_with(char::is_lowercase))? {
        "call" => match action.split_once('@')?.1.split('(').next()?.trim_matches('"') {
            method if method.contains('/') => "a call of a method".to_owned(),
            function => format!("a call of `{function}`"),
        },
        "add" | "sub" | "mul" | "sdiv" | "srem" => "arithmetic".to_owned(),
        opcode => format!("`{opcode}`"),
    })
}

/// What became of a run of an executable. It `had_ample_time` if no faithful run could use up its CPU time.
pub(super) fn read_execution(finished: &Finished, unit: &Unit, had_ample_time: bool) -> Outcome<'static> {
    let ending = match finished.status {
        Status::Signalled(signal) if signal == Signal::XCPU.as_raw() && had_ample_time => Ending::Endless,
        // Native code leaves the check to the processor.
        Status::Signalled(signal) if signal == Signal::FPE.as_raw() => Ending::Failed(RunError {
            kind: ErrorKind::Trap(Trap::DivisionByZero),
            message: "SIGFPE".to_owned(),
            gist: Some("SIGFPE".to_owned()),
            missing_extern: None,
        }),
        _ => return read_run(finished, &[unit.program], &Chatter::default()),
    };
    Outcome::Ran(Run { output: finished.stdout.clone().into(), ending })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_ir_is_told_apart_by_its_rule_and_operation_and_by_no_name() {
        let mistyped = "'%r9' defined with type 'i1' but expected 'i64'";
        let messages = [
            (
                format!(
                    "opt-19: /tmp/hako_pure_gen_7.ll:29:123: error: {mistyped}\n  %p = call i32 (ptr, ...) @printf(ptr @.f, i64 %r9)\n"
                ),
                "'%value' defined with type 'i1' but expected 'i64', in a call of `printf`",
            ),
            (
                format!("program.ll:3:1: error: {mistyped}\n  %r2 = call i64 @\"Work.step/1\"(i64 %r9)\n"),
                "'%value' defined with type 'i1' but expected 'i64', in a call of a method",
            ),
            (
                "program.ll:8:2: error: use of undefined value '@nyash.string.len_h'\n  %r1 = mul i64 1, 2\n"
                    .to_owned(),
                "use of undefined value '@nyash.string.len_h', in arithmetic",
            ),
            (
                "PHINode should have one entry!\n  %r9 = phi i64 [ %r5, %bb3 ], [ %r5, %bb3 ]\n".to_owned(),
                "PHINode should have one entry, in `phi`",
            ),
            (
                "program.ll:8:2: error: multiple definition of value named 't25'\n  %t25 = icmp ne i64 %r1, 0\n"
                    .to_owned(),
                "multiple definition of value named '%value', in `icmp`",
            ),
            (
                "program.ll:8:2: error: instruction forward referenced with type 'i1'\n  %r1 = add i64 1, 2\n"
                    .to_owned(),
                "instruction forward referenced with type 'i1'",
            ),
            ("program.ll:9:1: error: expected instruction opcode\n}\n^\n".to_owned(), "expected instruction opcode"),
        ];
        for (message, expected) in messages {
            assert!(is_an_objection(&message), "{message}");
            std::assert_matches!(invalid_ir(&message), Breakage::InvalidIr { gist, .. } if gist == expected, "{message}");
        }
    }

    #[test]
    fn an_opt_that_cannot_work_has_no_objection() {
        let messages = ["", "sh: 1: opt: not found\n", "opt: p.ll: error: Could not open input file\n", "Killed\n"];
        assert!(!messages.into_iter().any(is_an_objection));
    }
}
