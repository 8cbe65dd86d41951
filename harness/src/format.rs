//! The versions of the files that hakofuzz writes.

use std::path::Path;

use serde::Deserialize;

use crate::input::BadInput;

/// The version of results, reports and `hakofuzz.toml`.
pub(crate) const FORMAT: u32 = 1;

/// The one key that every version of every file has.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub format: u32,
}

/// Refuses a file whose version is not from 1 to `latest`.
pub(crate) fn check(path: &Path, format: u32, latest: u32) -> Result<(), BadInput> {
    if (1..=latest).contains(&format) {
        return Ok(());
    }
    Err(BadInput::at(path, format_args!("this is format {format}, and this hakofuzz reads up to format {latest}")))
}
