//! What a finished process said. Prefixes differ between versions and backends, so markers are substrings.

use hakofuzz_core::Trap;
use hakofuzz_lang::Program;
use rustix::process::Signal;

use super::internal::broken_invariant;
use super::wording::{gist, line_after};
use crate::sandbox::{Finished, Status, has_a_small_stack};
use crate::{Breakage, Ending, ErrorKind, Obstacle, Outcome, Run, RunError};

/// What a text on stderr announces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Marker {
    Panic,
    Sanitizer,
    /// The shell of a wrapper script reports a signal.
    Signal(Signal),
    OutOfStack,
    OutOfMemory,
    OutOfSteps,
    VmError,
    CompileError,
    ParseError,
    LoadError,
}

/// Markers that come before a process dies.
const DEATHS: [(&str, Marker); 15] = [
    ("panicked at ", Marker::Panic),
    ("has overflowed its stack", Marker::OutOfStack),
    ("Sanitizer: stack-overflow", Marker::OutOfStack),
    ("memory allocation of", Marker::OutOfMemory),
    ("Sanitizer: hard rss limit exhausted", Marker::OutOfMemory),
    ("Sanitizer: allocator is out of memory", Marker::OutOfMemory),
    ("Sanitizer: out of memory", Marker::OutOfMemory),
    ("Sanitizer: ", Marker::Sanitizer),
    ("Segmentation fault", Marker::Signal(Signal::SEGV)),
    ("Aborted", Marker::Signal(Signal::ABORT)),
    ("Illegal instruction", Marker::Signal(Signal::ILL)),
    ("Bus error", Marker::Signal(Signal::BUS)),
    ("Floating point exception", Marker::Signal(Signal::FPE)),
    ("CPU time limit exceeded", Marker::Signal(Signal::XCPU)),
    ("Killed", Marker::Signal(Signal::KILL)),
];

/// Markers of the errors with which Hakorune exits.
const ERRORS: [(&str, Marker); 8] = [
    ("step budget exceeded", Marker::OutOfSteps),
    ("[vm/error] ", Marker::VmError),
    ("VM error: ", Marker::VmError),
    ("MIR JSON execution error: ", Marker::VmError),
    ("MIR compilation error: ", Marker::CompileError),
    ("Parse error in ", Marker::ParseError),
    ("MIR JSON parse error", Marker::LoadError),
    ("MIR JSON v1 parse error", Marker::LoadError),
];

/// The beginnings of the lines that a run which ends normally may write.
const LOG_LINES: [&str; 10] = [
    "RC: ",
    "[WARN]",
    "[INFO]",
    "[DEBUG]",
    "[flowbox/",
    "[joinir/planner_first",
    "[joinir/no_plan",
    "[phase132/gate]",
    "[plan/reject",
    "[plan/trace",
];

/// The lines that a compiler wrote to stderr while it got a program right, and that therefore report no error.
#[derive(Debug, Clone, Default)]
pub(crate) struct Chatter(Vec<String>);

impl Chatter {
    pub fn of(stderr: &str) -> Self {
        Self(stderr.lines().map(without_numbers).collect())
    }

    /// The first line that may report an error.
    fn complaint<'a>(&self, stderr: &'a str) -> Option<&'a str> {
        let is_log = |line: &str| LOG_LINES.iter().any(|start| line.starts_with(start));
        let lines = stderr.lines().filter(|line| !line.trim().is_empty());
        lines.into_iter().find(|line| !is_log(line) && !self.0.contains(&without_numbers(line)))
    }
}

fn without_numbers(line: &str) -> String {
    line.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit() || c == '/')).collect()
}

/// The marker that comes first, and the text after it. A later one may be the program's own text in an excerpt.
fn first_marker<'a>(finished: &'a Finished, markers: &[&[(&str, Marker)]]) -> Option<(Marker, &'a str)> {
    let fits = |marker| match marker {
        Marker::Signal(signal) => finished.status == Status::Exited(128 + signal.as_raw() as u8),
        _ => true,
    };
    let found = markers.iter().copied().flatten().filter(|&&(_, marker)| fits(marker));
    let found = found.filter_map(|&(text, marker)| Some((finished.stderr.find(text)?, text.len(), marker)));
    let (at, length, marker) = found.min_by_key(|&(at, ..)| at)?;
    Some((marker, &finished.stderr[at + length..]))
}

/// What a process said of the error that ended it, without the log before that.
pub(super) fn error_text(finished: &Finished) -> Option<&str> {
    first_marker(finished, &[&DEATHS, &ERRORS]).map(|(_, rest)| rest)
}

/// What became of a run of `programs`.
pub(crate) fn read_run(finished: &Finished, programs: &[&Program], chatter: &Chatter) -> Outcome<'static> {
    let message = Message { finished, programs };
    match finished.status {
        // A panic of another thread, or one that is caught, leaves the exit code alone.
        Status::Exited(0) => match first_marker(finished, &[&DEATHS]) {
            Some((Marker::Panic, rest)) => message.marked(Marker::Panic, rest),
            _ => message.ran(Ending::Exited(0)),
        },
        Status::FloodedStdout => message.ran(Ending::Endless),
        Status::FloodedStderr => Outcome::Unable(Obstacle::Flood),
        Status::TimedOut => Outcome::Unable(Obstacle::Timeout),
        Status::OutOfMemory => Outcome::Unable(Obstacle::OutOfMemory),
        Status::Signalled(signal) => match first_marker(finished, &[&DEATHS]) {
            Some((marker, rest)) => message.marked(marker, rest),
            None => message.died_of(signal),
        },
        Status::Exited(code) => match first_marker(finished, &[&DEATHS, &ERRORS]) {
            Some((marker, rest)) => message.marked(marker, rest),
            None => message.ran(match chatter.complaint(&finished.stderr) {
                Some(line) => Ending::Complained { code, message: without_prefix(line) },
                None => Ending::Exited(code),
            }),
        },
    }
}

/// A line that is not recognised, as a reason to count programs under.
fn without_prefix(line: &str) -> String {
    let line = line.trim_start_matches("[ERROR]").trim_start_matches([' ', '❌']);
    let short = gist(line);
    if short.contains(' ') { short } else { format!("{line:.120}") }
}

struct Message<'a> {
    finished: &'a Finished,
    programs: &'a [&'a Program],
}

impl Message<'_> {
    fn ran(&self, ending: Ending) -> Outcome<'static> {
        Outcome::Ran(Run { output: self.finished.stdout.clone().into(), ending })
    }

    fn died_of(&self, signal: i32) -> Outcome<'static> {
        match Signal::from_named_raw(signal) {
            Some(Signal::XCPU) => Outcome::Unable(Obstacle::TooSlow),
            Some(Signal::XFSZ) => Outcome::Unable(Obstacle::Flood),
            Some(Signal::KILL | Signal::TERM | Signal::INT | Signal::HUP) => Outcome::Unable(Obstacle::Killed(signal)),
            _ => self.ran(Ending::Broke(Breakage::Signal(signal))),
        }
    }

    fn marked(&self, marker: Marker, rest: &str) -> Outcome<'static> {
        let line = rest.lines().next().unwrap_or_default();
        match marker {
            Marker::Panic => {
                let file = line.split(':').next().map(str::to_owned);
                let line = line.split(':').nth(1).and_then(|number| number.parse().ok());
                let message = rest.lines().take(2).collect::<Vec<_>>().join(" ");
                self.ran(Ending::Broke(Breakage::Panic { file, line, message }))
            }
            Marker::Sanitizer => {
                let invariant = format!("a sanitizer reports {}", line.split(' ').next().unwrap_or_default());
                self.ran(Ending::Broke(Breakage::Internal { message: invariant.clone(), invariant }))
            }
            Marker::Signal(signal) => self.died_of(signal.as_raw()),
            Marker::OutOfStack if has_a_small_stack() => Outcome::Unable(Obstacle::SmallStack),
            Marker::OutOfStack => Outcome::Unable(Obstacle::OutOfStack),
            Marker::OutOfMemory => Outcome::Unable(Obstacle::OutOfMemory),
            Marker::OutOfSteps => self.ran(Ending::Endless),
            Marker::VmError => self.vm_error(line),
            Marker::CompileError => self.compile_error(rest, line),
            Marker::ParseError => Outcome::Refused("parse error".to_owned()),
            Marker::LoadError => {
                let cause = gist(line.rsplit(": ").next().unwrap_or(line));
                Outcome::Refused(format!("its own MIR JSON does not load: {cause}"))
            }
        }
    }

    fn vm_error(&self, message: &str) -> Outcome<'static> {
        let short = gist(message);
        let missing_extern = line_after(message, "extern function: Unknown: ").map(|name| name.trim().to_owned());
        let says = |text| short.contains(text);
        let kind = if says("step budget exceeded") {
            return self.ran(Ending::Endless);
        } else if says("call stack depth exceeded") {
            return Outcome::Unable(Obstacle::OutOfStack);
        } else if says("Division by zero") {
            ErrorKind::Trap(Trap::DivisionByZero)
        } else if says("binop And on") || says("binop Or on") {
            ErrorKind::LogicOnIntegers
        } else if says("Type error") || (says("Unknown method") && message.contains(" on Void")) {
            ErrorKind::Trap(Trap::Type)
        } else if says("Function not found") {
            ErrorKind::MissingFunction
        } else if says("[mir/verify:") {
            ErrorKind::RejectedMir
        } else {
            ErrorKind::Other
        };
        self.ran(Ending::Failed(RunError { kind, message: message.to_owned(), gist: Some(short), missing_extern }))
    }

    fn compile_error(&self, rest: &str, line: &str) -> Outcome<'static> {
        if let Some(invariant) = broken_invariant(line, self.programs) {
            return Outcome::Broke(Breakage::Internal { invariant, message: line.to_owned() });
        }
        Outcome::Refused(match line_after(rest, "[joinir/reject_detail] ") {
            Some(detail) => gist(&format!("[joinir/freeze] {detail}")),
            None => gist(line),
        })
    }
}
