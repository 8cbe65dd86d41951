//! The files that a change has touched, as git tells.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

/// What git prints in a folder, if it is there and succeeds.
fn git(dir: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("-C").arg(dir).args(args).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// The files of the tree at `root` that differ from a revision, by their paths from there.
pub(super) fn since(root: &Path, revision: &str) -> Option<BTreeSet<String>> {
    let listed = |args: &[&str]| Some(git(root, args)?.split_terminator('\0').map(str::to_owned).collect::<Vec<_>>());
    let changed = listed(&["diff", "--name-only", "--relative", "-z", "--end-of-options", revision, "--"])?;
    let added = listed(&["ls-files", "--others", "--exclude-standard", "-z", "--", "*.rs"])?;
    Some(changed.into_iter().chain(added).collect())
}

/// The same since the commit of a `base` binary. That is the one which is checked out where the binary lies. If that
/// is no other commit of the tree, the change is what is not committed.
pub(super) fn since_the_build_of(root: &Path, base: &Path) -> Option<BTreeSet<String>> {
    let commit = || git(base.canonicalize().ok()?.parent()?, &["rev-parse", "HEAD"]);
    commit().and_then(|commit| since(root, &commit)).or_else(|| since(root, "HEAD")).filter(|files| !files.is_empty())
}
