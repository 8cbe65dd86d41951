//! The process's streams, signals and exit code. Results go to stdout, and progress and messages to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use hakofuzz::results::Status;
use hakofuzz::text::{for_log, json_for_log};
use hakofuzz_engines::Stop;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tracing::Level;

/// How a command ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Clean = 0,
    Findings = 1,
    BadInput = 2,
    Unable = 3,
    /// What `git bisect run` takes for "skip this commit".
    Skip = 125,
    /// What makes `git bisect run` stop.
    Abort = 128,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Clean => Self::Clean,
            Status::Findings => Self::Findings,
            Status::BadInput => Self::BadInput,
            Status::Unable => Self::Unable,
        }
    }
}

/// Writes to stdout as it is. A reader that has gone away is no error, and does not change the exit code.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write to stdout"))
        }
        _ => Ok(()),
    }
}

/// Writes text for people to stdout.
pub fn print_text(text: impl Display) -> Result<()> {
    print(for_log(&text.to_string()))
}

/// Writes JSON to stdout.
pub fn print_json(json: &str) -> Result<()> {
    print(format_args!("{}\n", json_for_log(json.trim_end())))
}

/// Writes a line to stderr, if anyone is there to read it.
pub fn say(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", for_log(&text.to_string()));
}

/// Turns Ctrl-C and its kin into a request to stop. Commands that do not call this simply die of them.
pub fn catch_signals() -> Result<Stop> {
    let stop = Stop::default();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, stop.flag())?;
    }
    Ok(stop)
}

/// Takes the lines of the log.
struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        say(String::from_utf8_lossy(line).trim_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shows processes from a `verbosity` of 1, and the steps of reductions from 2.
pub fn start_log(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(|| Log)
        .without_time()
        .with_level(false)
        .with_target(false)
        .init();
}

/// A bar on stderr, which is drawn only on a terminal, and not beside the log.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    bar_of(length, "programs", "0 findings")
}

/// The same for the files of an audit.
pub fn file_progress_bar(files: usize) -> ProgressBar {
    bar_of(Some(files as u64), "files", "0 miscompiled")
}

fn bar_of(length: Option<u64>, things: &'static str, message: &'static str) -> ProgressBar {
    if tracing::enabled!(Level::INFO) {
        return ProgressBar::hidden();
    }
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:30} {human_pos}/{human_len} {prefix}, {msg}, {elapsed}"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} {prefix}, {msg}, {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = bar.with_style(style).with_prefix(things).with_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
