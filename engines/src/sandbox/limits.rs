//! The limits that the kernel holds a child to.

use std::time::Duration;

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

/// The limits of a child that may take this much time. None is higher than our own.
pub(super) fn of_child(memory: MemoryLimit, time: Duration) -> Vec<(Resource, Rlimit)> {
    // The limit on CPU time ends a child that outlives us.
    let mut wanted = vec![(Resource::Fsize, FILE_SIZE), (Resource::Core, 0), (Resource::Cpu, 4 * time.as_secs() + 5)];
    if memory == MemoryLimit::AddressSpace && cfg!(target_os = "linux") {
        wanted.push((Resource::As, MEMORY));
    }
    let limits = wanted.into_iter().map(|(resource, wanted)| {
        let limit = Some(getrlimit(resource).current.map_or(wanted, |ours| ours.min(wanted)));
        (resource, Rlimit { current: limit, maximum: limit })
    });
    limits.collect()
}

/// Whether children inherit less than the usual stack of about 8 MiB, so that an overflow proves nothing.
pub(crate) fn has_a_small_stack() -> bool {
    getrlimit(Resource::Stack).current.is_some_and(|size| size < 7 << 20)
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
