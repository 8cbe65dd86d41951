//! How much CPU time has been used.

use std::time::Duration;

/// User and system time together.
#[derive(Debug, Clone, Copy)]
pub struct CpuTimes {
    /// That of this process.
    pub own: Duration,
    /// That of the children that have ended.
    pub children: Duration,
}

/// The CPU time so far.
pub fn cpu_times() -> CpuTimes {
    CpuTimes { own: used_by(libc::RUSAGE_SELF), children: used_by(libc::RUSAGE_CHILDREN) }
}

#[allow(unsafe_code, reason = "no dependency has a safe form of `getrusage`")]
fn used_by(who: libc::c_int) -> Duration {
    // SAFETY: zero is valid for every field, and the call only writes to the struct that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32))
        .sum()
}
