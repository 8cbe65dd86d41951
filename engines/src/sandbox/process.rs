//! Watching one child until it ends or passes a bound.

use std::io::{self, PipeReader, Read};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, WaitStatus, kill_process_group, waitid, waitpid,
};

use super::limits::{MEMORY, MemoryLimit, resident_memory};
use super::spawn::Child;
use crate::{Halt, Stop};

const MAX_STDERR: usize = 16 << 20;
const SLICE: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };

/// Bounds on one run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub time: Duration,
    pub stdout: usize,
    pub memory: MemoryLimit,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum Status {
    #[strum(to_string = "exit code {0}")]
    Exited(u8),
    #[strum(to_string = "signal {0}")]
    Signalled(i32),
    #[strum(to_string = "timed out")]
    TimedOut,
    #[strum(to_string = "past the memory limit")]
    OutOfMemory,
    #[strum(to_string = "too much on stdout")]
    FloodedStdout,
    #[strum(to_string = "too much on stderr")]
    FloodedStderr,
}

impl From<WaitStatus> for Status {
    fn from(status: WaitStatus) -> Self {
        match status.exit_status() {
            Some(code) => Self::Exited(code as u8),
            None => Self::Signalled(status.terminating_signal().unwrap_or_default()),
        }
    }
}

/// All that a process left.
#[derive(Debug, Clone)]
pub(crate) struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub status: Status,
}

struct Pipe {
    file: Option<PipeReader>,
    bytes: Vec<u8>,
    limit: usize,
}

impl Pipe {
    fn new(end: PipeReader, limit: usize) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&end, true)?;
        Ok(Self { file: Some(end), bytes: Vec::new(), limit })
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

    fn is_flooded(&self) -> bool {
        self.bytes.len() > self.limit
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// A running child and its output so far.
struct Watch {
    pid: Pid,
    stdout: Pipe,
    stderr: Pipe,
    /// How long to sleep next, once both pipes are closed.
    pause: Duration,
}

impl Watch {
    fn wait_a_moment(&mut self) -> io::Result<()> {
        // A short run fits in the pipes, so at first only their closing wakes us, and not each line.
        let is_busy = self.stdout.bytes.len().max(self.stderr.bytes.len()) > 1 << 18;
        let wanted = if is_busy { PollFlags::IN } else { PollFlags::empty() };
        let files = [&self.stdout.file, &self.stderr.file].into_iter().flatten();
        let mut open: Vec<_> = files.map(|file| PollFd::new(file, wanted)).collect();
        if open.is_empty() {
            std::thread::sleep(self.pause);
            self.pause = (2 * self.pause).min(Duration::from_millis(10));
            return Ok(());
        }
        match poll(&mut open, Some(&SLICE)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Collects what has been written, and says whether the child had ended before that.
    fn collect(&mut self) -> io::Result<bool> {
        self.wait_a_moment()?;
        // The child is left a zombie, so that its group id cannot be reused before the group is killed.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let has_ended = waitid(WaitId::Pid(self.pid), options)?.is_some();
        self.stdout.drain()?;
        self.stderr.drain()?;
        Ok(has_ended)
    }

    /// Collects output until the child ends, or until it passes a bound, which is then given.
    fn until_the_end(&mut self, bounds: Bounds, stop: &Stop) -> Result<Option<Status>, Halt> {
        let start = Instant::now();
        loop {
            let has_ended = self.collect().map_err(Halt::Io)?;
            stop.check()?;
            if self.stdout.is_flooded() {
                return Ok(Some(Status::FloodedStdout));
            } else if self.stderr.is_flooded() {
                return Ok(Some(Status::FloodedStderr));
            } else if has_ended {
                return Ok(None);
            } else if start.elapsed() > bounds.time {
                return Ok(Some(Status::TimedOut));
            } else if bounds.memory == MemoryLimit::Resident && resident_memory(self.pid) > Some(MEMORY) {
                return Ok(Some(Status::OutOfMemory));
            }
        }
    }
}

/// Waits for a child that leads its own process group, and then kills the group.
pub(super) fn finish(Child { pid, stdout, stderr }: Child, bounds: Bounds, stop: &Stop) -> Result<Finished, Halt> {
    let watch = || {
        let mut watch = Watch {
            pid,
            stdout: Pipe::new(stdout, bounds.stdout).map_err(Halt::Io)?,
            stderr: Pipe::new(stderr, MAX_STDERR).map_err(Halt::Io)?,
            pause: Duration::from_micros(10),
        };
        let passed = watch.until_the_end(bounds, stop)?;
        Ok::<_, Halt>((passed, watch.stdout.text(), watch.stderr.text()))
    };
    let watched = watch();
    // This fails only if nothing of the group is left.
    _ = kill_process_group(pid, Signal::KILL);
    let waited = rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()));
    let (_, status) = waited.map_err(|error| Halt::Io(error.into()))?.expect("a wait that blocks has a result");
    let (passed, stdout, stderr) = watched?;
    Ok(Finished { stdout, stderr, status: passed.unwrap_or(status.into()) })
}
