//! What a Hakorune process said. Prefixes differ between versions and backends, so markers are substrings.

use std::os::unix::process::ExitStatusExt;
use std::sync::LazyLock;

use hakofuzz_core::{Caveat, End, Limit, Limits, Outcome, Returned, Trap};
use hakofuzz_oracles::{Violation, output};

use crate::target::panics;
use crate::target::process::{Finished, Status};
use crate::{Blame, Case, Failure, Run, Verdict};

/// A program that every working compiler gets right.
pub(in crate::target) static PROBE: LazyLock<Case> = LazyLock::new(|| {
    let source = "static box Main {\n  main() {\n    local a = 6\n    print(a * 7)\n    return 3\n  }\n}\n";
    Case::parse(source.to_owned(), Limits::DEFAULT).expect("the probe is valid")
});

/// A program with no more calls than this cannot use up the stack of a faithful Hakorune.
const SAFE_DEPTH: u64 = 300;

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::target) enum Ending {
    /// Normally. `return 1` is told from an error by the absence of a marker.
    Exit(u8),
    VmError(String),
    /// Out of steps, time, memory or room for output.
    Endless,
    /// Out of stack.
    TooDeep,
    Panic(String),
    Refused(String),
}

#[derive(Debug, Clone)]
pub(in crate::target) struct Reply {
    pub output: String,
    pub ending: Ending,
    pub stderr: String,
}

/// The rest of the line after the first of `markers` that occurs.
fn after<'a>(text: &'a str, markers: &[&str]) -> Option<&'a str> {
    markers.iter().find_map(|marker| text.split_once(marker)).map(|(_, rest)| rest.lines().next().unwrap_or_default())
}

/// The fixed beginning of a message, without the names, numbers and places that vary from program to program.
pub(super) fn gist(message: &str) -> String {
    let fixed = message.split(['(', '{', '\'', '"', '`', '\\']).next().unwrap_or_default();
    let is_key = |word: &&str| ["box=", "reason="].iter().any(|key| word.starts_with(key));
    let words = fixed.split_whitespace().filter(|word| {
        is_key(word) || word.starts_with('[') || !word.contains(|c: char| c.is_ascii_digit() || "=%/".contains(c))
    });
    let mut words: Vec<_> = words.take(14).collect();
    // A variable's name comes after one of these.
    let last = words
        .iter()
        .position(|word| ["variable:", "variable", "Variable", "for", "predeclared", "carrier"].contains(word));
    words.truncate(last.map_or(words.len(), |at| at + 1));
    words.retain(|&word| word != "[loop_cond_item");
    words.join(" ").trim_end_matches([':', ',', '.']).to_owned()
}

impl Reply {
    pub fn read(Finished { stdout, stderr, status }: Finished) -> Self {
        let has = |marker| stderr.contains(marker);
        let ending = match status {
            Status::TimedOut | Status::Flooded => Ending::Endless,
            Status::Ended(status) if status.success() => Ending::Exit(0),
            _ if has("step budget exceeded") || has("memory allocation of") => Ending::Endless,
            _ if has("has overflowed its stack") || has("call stack depth exceeded") => Ending::TooDeep,
            Status::Ended(status) => {
                if let Some((_, rest)) = stderr.split_once("panicked at ") {
                    Ending::Panic(rest.lines().take(2).collect::<Vec<_>>().join(" "))
                } else if let Some(message) =
                    after(&stderr, &["[vm/error] ", "VM error: ", "MIR JSON execution error: "])
                {
                    Ending::VmError(message.to_owned())
                } else if let Some(message) = after(&stderr, &["MIR compilation error: "]) {
                    let detail =
                        after(&stderr, &["[joinir/reject_detail] "]).map(|detail| format!("[joinir/freeze] {detail}"));
                    Ending::Refused(gist(detail.as_deref().unwrap_or(message)))
                } else if has("Parse error in ") {
                    Ending::Refused("parse error".to_owned())
                } else if let Some(message) = after(&stderr, &["MIR JSON parse error", "MIR JSON v1 parse error"]) {
                    Ending::Refused(format!(
                        "its own MIR JSON does not load: {}",
                        gist(message.rsplit(": ").next().unwrap_or(message))
                    ))
                } else {
                    let signal = || Ending::Panic(format!("killed by signal {}", status.signal().unwrap_or_default()));
                    status.code().map_or_else(signal, |code| Ending::Exit(code as u8))
                }
            }
        };
        Self { output: stdout, ending, stderr }
    }

    /// The verdict, if the program never ran to a point where it could be compared.
    pub fn without_comparison(&self, case: &Case) -> Option<Verdict> {
        match &self.ending {
            Ending::Refused(reason) => Some(Verdict::Refused(reason.clone())),
            _ if case.usage.caveat == Some(Caveat::UnmodelledMethod) => {
                Some(Verdict::Inconclusive(format!("it calls {}", Caveat::UnmodelledMethod)))
            }
            Ending::TooDeep if case.usage.fuel > SAFE_DEPTH => {
                Some(Verdict::Inconclusive("the target ran out of stack".to_owned()))
            }
            _ => None,
        }
    }

    /// The run in the terms of the output oracle.
    pub fn run(&self, case: &Case) -> Run {
        let end = match &self.ending {
            Ending::Exit(code) => Ok(Returned::Int((*code).into())),
            Ending::VmError(message) if message.contains("Division by zero") => Err(Trap::DivisionByZero),
            Ending::VmError(message) if message.contains("Type error") => Err(Trap::Type),
            Ending::Endless | Ending::TooDeep => Err(Limit::Fuel.into()),
            _ => Err(Trap::Malformed),
        };
        as_process(case, Outcome { output: &self.output, end })
    }

    pub fn violation(&self, case: &Case) -> Option<Violation> {
        let violation = output::check(&case.expected(), &self.run(case).outcome());
        match &self.ending {
            Ending::Panic(message) => Some(panics::violation(message)),
            Ending::VmError(message) => {
                violation.map(|known| Violation { message: format!("stops with an error: {message:.200}"), ..known })
            }
            _ => violation,
        }
    }

    /// The failure that the reply alone shows.
    pub fn failure(&self, case: &Case, target: &str, blame: Blame) -> Option<Failure> {
        let failure = Failure::new(target, blame, self.violation(case)?);
        let detail = match &self.ending {
            Ending::Panic(message) => message.split(':').next().map(str::to_owned),
            Ending::VmError(message) => Some(gist(message)),
            _ => None,
        };
        Some(Failure { detail, wrong: Some(self.run(case)), shown: Some(self.shown()), ..failure })
    }

    /// The output, and the ending in words.
    pub fn shown(&self) -> (String, String) {
        let ending = match &self.ending {
            Ending::Exit(code) => format!("exit code {code}"),
            Ending::VmError(message) => format!("error: {}", gist(message)),
            Ending::Endless => "stopped by a limit".to_owned(),
            Ending::TooDeep => "out of stack".to_owned(),
            Ending::Panic(message) => format!("panic: {message}"),
            Ending::Refused(reason) => format!("refused: {reason}"),
        };
        (self.output.clone(), ending)
    }

    /// Everything, shortened, for an error message.
    pub fn summary(&self) -> String {
        let (output, ending) = self.shown();
        let short = |text: &str| text.trim().chars().take(300).collect::<String>();
        format!("{ending}; stdout {:?}; stderr {:?}", short(&output), short(&self.stderr))
    }
}

/// An outcome as far as a process can show it: results count as equal if their exit codes are, and the exit code
/// is open if `main` has no `return`.
pub(super) fn as_process(case: &Case, outcome: Outcome) -> Run {
    let end: End = match (&case.end, outcome.end) {
        (Ok(right), Ok(got)) if !case.usage.returned || right.exit_code() == got.exit_code() => Ok(right.clone()),
        (_, end) => end,
    };
    Run { output: outcome.output.to_owned(), end }
}
