//! What a retest says.

use hakofuzz_engines::Configuration;
use serde::Serialize;

/// What has become of a finding. Of several, the last in this order stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// Its program is right, and no variant has its bug.
    Fixed,
    /// It cannot be told.
    Unknown,
    /// Its program is refused.
    Refused,
    /// Its program is right, and a variant has its bug.
    PartlyFixed,
    /// Its program still fails.
    Open,
}

/// The status of a finding, and what that rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// The status.
    pub status: Status,
    /// Why, in words.
    pub reason: String,
    /// For a partial fix, a reduced program that still has the bug, and where.
    pub remaining: Option<(String, Configuration)>,
}

impl Answer {
    pub(super) fn new(status: Status, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string(), remaining: None }
    }
}
