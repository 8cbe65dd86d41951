//! The known-methods file: the methods that an audit accepts as they are.

use std::path::Path;

use anyhow::Result;
use hakofuzz_audit::{Skip, Standing, Suspicion};
use serde::{Deserialize, Serialize};

use super::sweep::Swept;
use crate::files::{Durability, write_atomically};
use crate::format::{self, FORMAT, Versioned};
use crate::input::{self, BadInput};

/// How a method stands, as far as a gate cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Status {
    Right,
    /// It has no source or input to compare with, whatever the compiler does.
    NotCompared,
    InvalidMir,
    Suspect,
    Refused,
    Miscompiled,
    Broke,
    Obstructed,
}

impl Status {
    pub fn of(standing: &Standing) -> Self {
        match standing {
            Standing::Agreed => Self::Right,
            Standing::Miscompiled(_) => Self::Miscompiled,
            Standing::Suspect(Suspicion::InvalidMir(_)) => Self::InvalidMir,
            Standing::Suspect(_) | Standing::Skipped(Skip::UnknownOp) => Self::Suspect,
            Standing::Skipped(Skip::Refused(_)) => Self::Refused,
            Standing::Skipped(Skip::Broke(_)) => Self::Broke,
            Standing::Skipped(Skip::TooSlow | Skip::Obstructed(_)) => Self::Obstructed,
            Standing::Skipped(Skip::Unsupported(_) | Skip::NoInput) => Self::NotCompared,
        }
    }
}

/// The methods that were not right when it was written. Any other method must be.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownMethods {
    format: u32,
    /// The modes that were audited.
    modes: Vec<String>,
    /// The files that could not be split into methods.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) unusable: Vec<String>,
    #[serde(default, rename = "method")]
    pub(super) methods: Vec<KnownMethod>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownMethod {
    /// From the root of the code base.
    pub file: String,
    pub name: String,
    pub mode: String,
    pub status: Status,
}

impl KnownMethods {
    /// What a sweep in these modes found.
    pub fn of(swept: &Swept, modes: &[String]) -> Self {
        let mut methods = Vec::new();
        for file in &swept.files {
            for method in &file.methods {
                let statuses = method.audited.standings.iter().map(Status::of).zip(modes);
                methods.extend(statuses.filter(|(status, _)| *status != Status::Right).map(|(status, mode)| {
                    KnownMethod {
                        file: file.rooted_name.clone(),
                        name: method.place.name.clone(),
                        mode: mode.clone(),
                        status,
                    }
                }));
            }
        }
        methods.sort();
        let unusable = swept.unusable.iter().map(|file| file.rooted_name.clone()).collect();
        Self { format: FORMAT, modes: modes.to_vec(), unusable, methods }
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let text = input::read_text(path, input::MAX_JSON)?;
        format::check(path, input::parse_toml::<Versioned>(path, &text)?.format, FORMAT)?;
        input::parse_toml(path, &text)
    }

    /// Fails unless it was written for all of these modes.
    pub fn check_covers(&self, path: &Path, modes: &[String]) -> Result<(), BadInput> {
        match modes.iter().find(|mode| !self.modes.contains(mode)) {
            Some(mode) => Err(BadInput::at(
                path,
                format_args!("this says nothing of {mode} mode; write it again by --write-known"),
            )),
            None => Ok(()),
        }
    }

    /// Writes the file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, &toml::to_string(self)?, Durability::Synced)
    }
}
