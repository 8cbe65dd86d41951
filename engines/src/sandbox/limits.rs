//! The limits that the kernel holds a child to.

use rustix::process::{Pid, Resource, Rlimit, getrlimit};

/// The memory that a process may use, in bytes.
pub(crate) const MEMORY: u64 = 2 << 30;
const FILE_SIZE: u64 = 256 << 20;

/// What the memory limit counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemoryLimit {
    /// Address space, which the kernel enforces.
    AddressSpace,
    /// Resident memory, for programs that reserve far more than they use, as sanitizer builds do.
    Resident,
}

/// The limits of a child that may use this much CPU time. None is higher than our own.
pub(super) fn of_child(memory: MemoryLimit, cpu_seconds: u64) -> Vec<(Resource, Rlimit)> {
    let mut wanted = vec![(Resource::Fsize, FILE_SIZE), (Resource::Core, 0), (Resource::Cpu, cpu_seconds)];
    if memory == MemoryLimit::AddressSpace && cfg!(target_os = "linux") {
        wanted.push((Resource::As, MEMORY));
    }
    let limits = wanted.into_iter().map(|(resource, wanted)| {
        let at_most = |wanted: u64| Some(getrlimit(resource).current.map_or(wanted, |ours| ours.min(wanted)));
        // The signal that says why a child ends is only sent below the hard limit.
        (resource, Rlimit { current: at_most(wanted), maximum: at_most(wanted + u64::from(resource == Resource::Cpu)) })
    });
    limits.collect()
}

/// Whether children inherit less than the usual stack of about 8 MiB, so that an overflow proves nothing.
pub(crate) fn has_a_small_stack() -> bool {
    stack_limit().is_some_and(|size| size < 7 << 20)
}

/// The size of the stack that children inherit, unless it has no limit.
pub(crate) fn stack_limit() -> Option<u64> {
    getrlimit(Resource::Stack).current
}

/// The variables that make a sanitizer keep the memory limit by itself, and pass over leaks at exit.
pub(super) fn sanitizer_options() -> impl Iterator<Item = (&'static str, String)> {
    let options = format!("hard_rss_limit_mb={}:detect_leaks=0", MEMORY >> 20);
    ["ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS"]
        .into_iter()
        .map(move |name| (name, options.clone()))
}

/// The resident memory of a process, where the system tells.
pub(super) fn resident_memory(pid: Pid) -> Option<u64> {
    let pages: u64 = std::fs::read_to_string(format!("/proc/{pid}/statm")).ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}
