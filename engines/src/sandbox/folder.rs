//! One worker's private folder, and the commands that run in it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::executable::Executable;
use super::limits::{self, MemoryLimit};
use super::process::{self, Bounds, Finished, Status};
use super::server::Server;
use super::spawn::{Child, spawn};
use crate::{Budget, Halt, Stop};

/// The name of the program in the private folder.
pub(crate) const PROGRAM: &str = "program.hako";

/// What is added to the timeout for each loop iteration and call of a program, in microseconds.
const TIME_FOR_WORK: u64 = 20;
/// With fewer bytes than this free, a file that is missing or cut short is put down to the disk.
const MIN_ROOM: u64 = 1 << 20;
/// The CPU time after which a server is ended, whatever it is doing.
const SERVER_CPU_SECONDS: u64 = 600;

/// A private folder, which is removed when this is dropped.
pub(crate) type Workspace = TempDir;

/// How external compilers are run.
#[derive(Debug, Clone)]
pub struct Settings {
    /// How long a process may take.
    pub timeout: Duration,
    /// Ends a running process.
    pub stop: Stop,
}

impl Default for Settings {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), stop: Stop::default() }
    }
}

/// A folder for runs of one executable, which is removed when it is dropped.
pub(crate) struct Sandbox<'a> {
    folder: Workspace,
    executable: &'a Executable,
    settings: &'a Settings,
    memory: MemoryLimit,
}

impl<'a> Sandbox<'a> {
    pub fn new(executable: &'a Executable, settings: &'a Settings, memory: MemoryLimit) -> Result<Self, Halt> {
        let folder = std::path::absolute(std::env::temp_dir())
            .and_then(|temporary| tempfile::Builder::new().prefix("hakofuzz-").tempdir_in(temporary))
            .map_err(|cause| Halt::NoWorkspace { folder: std::env::temp_dir(), cause })?;
        Ok(Self { folder, executable, settings, memory })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Gives up the folder, with all that is in it.
    pub fn into_workspace(self) -> Workspace {
        self.folder
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Halt> {
        fs::write(self.path(name), text).map_err(|cause| self.unusable(cause))
    }

    fn unusable(&self, cause: io::Error) -> Halt {
        Halt::NoWorkspace { folder: self.folder.path().to_owned(), cause }
    }

    /// Empties the folder of whatever the last run left, and writes the program.
    pub fn prepare(&self, source: &str) -> Result<(), Halt> {
        let prepare = || {
            for entry in fs::read_dir(self.folder.path())? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?
                } else {
                    fs::remove_file(entry.path())?
                }
            }
            fs::write(self.path(PROGRAM), source)
        };
        prepare().map_err(|cause| self.unusable(cause))
    }

    /// Fails if a process may have gone wrong for lack of room on the disk.
    pub fn check_room(&self, finished: &Finished) -> Result<(), Halt> {
        let free = rustix::fs::statvfs(self.folder.path()).map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        let says_so =
            ["No space left on device", "Disk quota exceeded"].iter().any(|text| finished.stderr.contains(text));
        if says_so || free.is_ok_and(|free| free < MIN_ROOM) {
            return Err(self.unusable(io::ErrorKind::StorageFull.into()));
        }
        Ok(())
    }

    /// A command for [`Self::run`], with nothing of our own environment but `PATH`.
    pub fn command(&self) -> Command {
        self.command_of(self.executable)
    }

    /// The same for another program.
    pub fn command_of(&self, program: &Executable) -> Command {
        let mut command = Command::new(&program.path);
        command.env("TMPDIR", self.folder.path());
        command.env("PATH", std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into()));
        if self.memory == MemoryLimit::Resident {
            command.envs(limits::sanitizer_options());
        }
        command
    }

    /// How long a process may take by the clock.
    fn time_for(&self, budget: Budget) -> Duration {
        (self.settings.timeout + Duration::from_micros(TIME_FOR_WORK * budget.work)) * budget.patience
    }

    fn start(&self, command: &Command, stdin: BorrowedFd, cpu_seconds: u64) -> io::Result<Child> {
        spawn(command, self.folder.path(), stdin, &limits::of_child(self.memory, cpu_seconds))
    }

    /// Starts a command of a program that stays, and serves requests.
    pub fn serve(&self, program: &Executable, command: &Command) -> Result<Server, Halt> {
        let start = || {
            let (stdin, requests) = io::pipe()?;
            Server::new(self.start(command, stdin.as_fd(), SERVER_CPU_SECONDS)?, requests)
        };
        tracing::info!("{}: starts to serve", command_line(command));
        start().map_err(|cause| Halt::CannotStart { program: program.given.clone(), cause })
    }

    /// A server's reply. None if it has ended or takes too long.
    pub fn ask(&self, server: &mut Server, request: &str, budget: Budget) -> Result<Option<String>, Halt> {
        let start = Instant::now();
        let reply = server.ask(request, self.time_for(budget), &self.settings.stop)?;
        tracing::info!("request {request:?}: {} in {:.1?}", reply.as_deref().unwrap_or("no reply"), start.elapsed());
        Ok(reply)
    }

    /// Runs a command in the folder, to its end.
    pub fn run(&self, command: Command, budget: Budget) -> Result<Finished, Halt> {
        self.run_of(self.executable, command, budget, None)
    }

    /// The same for a command of any program, perhaps with a limit on its CPU time that is rounded up to seconds.
    pub fn run_of(
        &self,
        program: &Executable,
        command: Command,
        budget: Budget,
        cpu: Option<Duration>,
    ) -> Result<Finished, Halt> {
        let Settings { timeout, stop } = self.settings;
        let time = self.time_for(budget);
        stop.check_before_starting()?;
        let start = Instant::now();
        let cannot_start = |cause| Halt::CannotStart { program: program.given.clone(), cause };
        let cpu_seconds = match cpu {
            Some(cpu) => cpu.as_secs() + 1,
            None if budget.is_frugal => timeout.as_secs().div_ceil(5).max(1),
            // This only ends a child that outlives us.
            None => 4 * time.as_secs() + 5,
        };
        let child = File::open("/dev/null").and_then(|stdin| self.start(&command, stdin.as_fd(), cpu_seconds));
        let child = child.map_err(cannot_start)?;
        let litter = program.litter.map(|path_for| path_for(child.pid));
        let finished = process::finish(child, Bounds { time, stdout: budget.output, memory: self.memory }, stop);
        if let Some(litter) = litter {
            // Most processes leave none.
            _ = fs::remove_file(litter);
        }
        let finished = finished?;
        tracing::info!("{}: {} in {:.1?}", command_line(&command), finished.status, start.elapsed());
        program.check_unchanged()?;
        // This is how a shell, `env` or the dynamic loader says that what a wrapper script runs is not there.
        if matches!(finished.status, Status::Exited(126 | 127))
            && finished.stdout.is_empty()
            && let Some(line) = finished.stderr.lines().find(|line| names_a_missing_program(line))
        {
            return Err(cannot_start(io::Error::other(line.to_owned())));
        }
        Ok(finished)
    }
}

fn names_a_missing_program(line: &str) -> bool {
    let causes = ["not found", "command not found", "No such file", "Permission denied", "Text file busy"];
    !line.starts_with('[') && line.split(": ").skip(1).any(|part| causes.iter().any(|cause| part.starts_with(cause)))
}

/// A command with the variables that were chosen for it, for the log.
fn command_line(command: &Command) -> String {
    let chosen = command.get_envs().filter(|(name, _)| *name != "PATH" && *name != "TMPDIR");
    let variables = chosen.map(|(name, value)| format!("{}={}", name.display(), value.unwrap_or_default().display()));
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.display().to_string());
    variables.chain(words).collect::<Vec<_>>().join(" ")
}
