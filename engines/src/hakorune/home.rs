//! How a binary is told where a file's imports resolve.
//!
//! It stays in its private folder, so the folders that it would search from the root are named to it.

use std::ffi::OsString;

use hakofuzz_lang::Home;

/// The variable that names the root.
pub(super) const ROOT: &str = "HAKO_ROOT";

/// The folders below the root in which Hakorune looks for a name that no manifest lists.
pub const DEFAULT_SEARCH_PATHS: [&str; 3] = ["apps", "lib", "."];

/// The variables for a file at `home`. Older versions know the root by another name.
pub(crate) fn variables(home: Home) -> [(&'static str, OsString); 4] {
    let search_paths = DEFAULT_SEARCH_PATHS.map(|folder| home.root.join(folder).into_os_string());
    [
        (ROOT, home.root.into()),
        ("NYASH_ROOT", home.root.into()),
        ("NYASH_USING_PATH", search_paths.join(":".as_ref())),
        ("NYASH_ALLOW_USING_FILE", "1".into()),
    ]
}

/// The same as arguments of `env`.
pub(crate) fn assignments(home: Option<Home>) -> impl Iterator<Item = String> {
    home.into_iter().flat_map(variables).map(|(name, value)| format!("{name}={}", value.display()))
}
