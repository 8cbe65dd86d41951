//! Starts a child whose limits are in force from its first instruction.
//!
//! The standard library can do that only by `fork`, which adds a sixth to the cost of a short compiler run. On Linux
//! the child borrows our memory until it calls `exec`, as it does in `posix_spawn`.
#![allow(unsafe_code, reason = "there is no safe way to run code between fork and exec")]

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io::{self, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use rustix::process::{Pid, Resource, Rlimit, WaitOptions, setrlimit, waitpid};

/// Past the highest signal number of any system.
const SIGNALS: c_int = 65;

/// A child that leads a process group of its own, and has yet to be waited for.
pub(super) struct Child {
    pub pid: Pid,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
}

/// All that the child needs, made ready beforehand, since it must neither allocate nor lock.
struct Launch<'a> {
    /// Both end in a null pointer.
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    /// What become stdin, stdout and stderr.
    streams: [RawFd; 3],
    limits: &'a [(Resource, Rlimit)],
    /// Why the child did not get to run.
    errno: AtomicI32,
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// Starts a command in `folder`, with exactly the variables that were set on it. Its program must be a path.
pub(super) fn spawn(
    command: &Command,
    folder: &Path,
    stdin: BorrowedFd,
    limits: &[(Resource, Rlimit)],
) -> io::Result<Child> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let args = words.map(c_string).collect::<io::Result<Vec<_>>>()?;
    let variables = command.get_envs().map(|(name, value)| [name, value.unwrap_or_default()].join(OsStr::new("=")));
    let env = variables.map(|variable| c_string(&variable)).collect::<io::Result<Vec<_>>>()?;
    let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
    let launch = Launch {
        args: pointers(&args),
        env: pointers(&env),
        folder: c_string(folder.as_os_str())?,
        streams: [stdin.as_raw_fd(), stdout_end.as_raw_fd(), stderr_end.as_raw_fd()],
        limits,
        errno: AtomicI32::new(0),
    };
    let pid = with_signals_blocked(|| start(&launch))?;
    match launch.errno.load(Relaxed) {
        0 => Ok(Child { pid, stdout, stderr }),
        errno => {
            waitpid(Some(pid), WaitOptions::empty())?;
            Err(io::Error::from_raw_os_error(errno))
        }
    }
}

/// No handler of ours may run in a child that shares our memory.
fn with_signals_blocked<T>(work: impl FnOnce() -> T) -> T {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled by one call before the next reads it.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let result = work();
    // SAFETY: `before` was filled above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    result
}

#[cfg(target_os = "linux")]
fn start(launch: &Launch) -> io::Result<Pid> {
    let mut stack = [MaybeUninit::<u128>::uninit(); 4096];
    let (top, flags) = (stack.as_mut_ptr_range().end.cast(), libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD);
    // SAFETY: this thread is suspended until the child calls `exec` or exits, so `launch` and `stack` outlive its use
    // of them. The child runs on an aligned stack of its own.
    let pid = unsafe { libc::clone(become_the_child, top, flags, ptr::from_ref(launch).cast_mut().cast()) };
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
}

#[cfg(not(target_os = "linux"))]
fn start(launch: &Launch) -> io::Result<Pid> {
    // SAFETY: the child makes nothing but system calls, and does not return.
    match unsafe { libc::fork() } {
        0 => std::process::exit(become_the_child(ptr::from_ref(launch).cast_mut().cast())),
        pid => Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error),
    }
}

extern "C" fn become_the_child(launch: *mut c_void) -> c_int {
    // SAFETY: `start` passes a `Launch`, whose pointers are to strings that its caller keeps. All of these are plain
    // system calls. The streams are above 2, since Rust opens the standard ones at start-up.
    unsafe {
        let launch = &*launch.cast::<Launch>();
        let mut none = MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        for signal in 1..SIGNALS {
            libc::signal(signal, libc::SIG_DFL);
        }
        // The thread that starts a child also waits for it, so this fires only if we are killed.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        let is_ready = libc::setpgid(0, 0) == 0
            && libc::chdir(launch.folder.as_ptr()) == 0
            && (0..).zip(launch.streams).all(|(number, stream)| libc::dup2(stream, number) == number)
            && launch.limits.iter().all(|&(resource, limit)| setrlimit(resource, limit).is_ok())
            && libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut()) == 0;
        if is_ready {
            libc::execve(launch.args[0], launch.args.as_ptr(), launch.env.as_ptr());
        }
        launch.errno.store(io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL), Relaxed);
        libc::_exit(127)
    }
}
