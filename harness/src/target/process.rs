//! Running an untrusted compiler: in a clean environment, a private directory and a process group of its own,
//! with limits on time, memory and output. The whole group is killed when a run ends, however it ends.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use tempfile::TempDir;

use crate::interrupt;

/// The name of the program in the private directory.
pub(super) const PROGRAM: &str = "program.hako";

const MAX_STDERR: usize = 16 << 20;
const SLICE: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };

/// Bounds on one run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub time: Duration,
    pub stdout: usize,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Ended(ExitStatus),
    TimedOut,
    Flooded,
}

#[derive(Debug, Clone)]
pub(super) struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub status: Status,
}

/// One worker's private directory, which is removed when it is dropped.
pub(super) struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::Builder::new().prefix("hakofuzz-").tempdir().context("cannot make a temporary directory")?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Empties the directory of whatever the last run left, and writes the program.
    pub fn prepare(&self, source: &str) -> Result<()> {
        let prepare = || {
            for entry in fs::read_dir(self.0.path())? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?
                } else {
                    fs::remove_file(entry.path())?
                }
            }
            fs::write(self.path(PROGRAM), source)
        };
        prepare().with_context(|| format!("cannot write to {}", self.0.path().display()))
    }

    /// A command that runs in the directory, with nothing of our own environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("TMPDIR", self.0.path());
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// A child whose group dies with it.
struct Group(Child);

impl Group {
    fn has_ended(&self) -> io::Result<bool> {
        // The child is left a zombie, so that its group id cannot be reused before the group is killed.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.0)), options)?.is_some())
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        self.0.wait()
    }

    /// Limits are set from outside, since setting them between fork and exec would rule out the fast way to spawn.
    #[cfg(target_os = "linux")]
    fn limit(&self, time: Duration) {
        use rustix::process::{Resource, Rlimit, prlimit};
        let limits = [
            (Resource::As, 2 << 30),
            (Resource::Fsize, 256 << 20),
            (Resource::Core, 0),
            (Resource::Cpu, time.as_secs() + 5),
        ];
        for (resource, limit) in limits {
            // This fails only if the child has gone, or has a lower limit already.
            _ = prlimit(
                Some(Pid::from_child(&self.0)),
                resource,
                Rlimit { current: Some(limit), maximum: Some(limit) },
            );
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn limit(&self, _: Duration) {}
}

struct Pipe {
    file: Option<File>,
    bytes: Vec<u8>,
    limit: usize,
}

impl Pipe {
    fn new(end: Option<impl Into<OwnedFd>>, limit: usize) -> io::Result<Self> {
        let file = end.map(|end| File::from(end.into()));
        file.iter().try_for_each(|file| rustix::io::ioctl_fionbio(file, true))?;
        Ok(Self { file, bytes: Vec::new(), limit })
    }

    fn drain(&mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        match file.take((self.limit + 1 - self.bytes.len()) as u64).read_to_end(&mut self.bytes) {
            Ok(_) => self.file = None,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Runs a command from [`Sandbox::command`] to its end.
pub(super) fn run(command: &mut Command, bounds: Bounds) -> Result<Finished> {
    interrupt::check()?;
    let child =
        command.spawn().with_context(|| format!("cannot start {}", Path::new(command.get_program()).display()))?;
    let mut group = Group(child);
    group.limit(bounds.time);
    let watched = watch(&mut group, bounds);
    let ended = group.end();
    let (stopped, [stdout, stderr]) = watched?;
    let text = |pipe: Pipe| String::from_utf8_lossy(&pipe.bytes).into_owned();
    Ok(Finished { stdout: text(stdout), stderr: text(stderr), status: stopped.unwrap_or(Status::Ended(ended?)) })
}

/// Collects output until the child ends, or until it passes a bound, which is then given.
fn watch(group: &mut Group, bounds: Bounds) -> Result<(Option<Status>, [Pipe; 2])> {
    let start = Instant::now();
    let mut pipes = [Pipe::new(group.0.stdout.take(), bounds.stdout)?, Pipe::new(group.0.stderr.take(), MAX_STDERR)?];
    // A short run fits in the pipes, so at first only their closing wakes us, and not each line.
    let mut wanted = PollFlags::empty();
    let mut pause = Duration::from_micros(10);
    loop {
        let mut open: Vec<_> = pipes.iter().flat_map(|pipe| &pipe.file).map(|file| PollFd::new(file, wanted)).collect();
        if open.is_empty() {
            std::thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(10));
        } else if let Err(error) = poll(&mut open, Some(&SLICE))
            && error != rustix::io::Errno::INTR
        {
            return Err(error.into());
        }
        let ended = group.has_ended()?;
        pipes.iter_mut().try_for_each(Pipe::drain)?;
        if pipes.iter().any(|pipe| pipe.bytes.len() > 1 << 18) {
            wanted = PollFlags::IN;
        }
        interrupt::check()?;
        if pipes.iter().any(|pipe| pipe.bytes.len() > pipe.limit) {
            return Ok((Some(Status::Flooded), pipes));
        } else if ended {
            return Ok((None, pipes));
        } else if start.elapsed() > bounds.time {
            return Ok((Some(Status::TimedOut), pipes));
        }
    }
}
