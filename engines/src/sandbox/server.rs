//! A child that stays, and answers each line on its stdin with a line on its stdout.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpid};

use super::spawn::Child;
use crate::{Halt, Stop};

/// How soon a request to stop is noticed.
const SLICE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// A running server. Its process group is killed when this is dropped.
pub(crate) struct Server {
    pid: Pid,
    stdin: PipeWriter,
    stdout: PipeReader,
    stderr: PipeReader,
}

impl Server {
    pub(super) fn new(Child { pid, stdout, stderr }: Child, stdin: PipeWriter) -> io::Result<Self> {
        let server = Self { pid, stdin, stdout, stderr };
        rustix::io::ioctl_fionbio(&server.stdout, true)?;
        rustix::io::ioctl_fionbio(&server.stderr, true)?;
        Ok(server)
    }

    /// The reply to a line. None if the server has ended or takes longer than `time`; it is then of no more use.
    pub(super) fn ask(&mut self, request: &str, time: Duration, stop: &Stop) -> Result<Option<String>, Halt> {
        let (start, mut reply) = (Instant::now(), Vec::new());
        if self.stdin.write_all(format!("{request}\n").as_bytes()).is_err() {
            return Ok(None);
        }
        while !reply.ends_with(b"\n") {
            // A signal only ends the wait early.
            _ = poll(&mut [PollFd::new(&self.stdout, PollFlags::IN)], Some(&SLICE));
            stop.check()?;
            // Both end in an error when the pipe is empty and still open.
            _ = io::copy(&mut &self.stderr, &mut io::sink());
            if self.stdout.read_to_end(&mut reply).is_ok() || start.elapsed() > time {
                return Ok(None);
            }
        }
        Ok(Some(String::from_utf8_lossy(&reply).trim_end().to_owned()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = kill_process_group(self.pid, Signal::KILL);
        _ = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
    }
}
