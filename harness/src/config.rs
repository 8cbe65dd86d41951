//! `hakofuzz.toml`, which names commands to test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hakofuzz_engines::{CommandEngine, CommandSpec, Settings};
use serde::Deserialize;

use crate::format::{self, FORMAT};
use crate::input::{self, BadInput};

/// The contents of the file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    format: Option<u32>,
    #[serde(default)]
    targets: BTreeMap<String, CommandSpec>,
    #[serde(skip)]
    path: PathBuf,
}

impl Config {
    /// Reads a configuration file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let config: Self = input::parse_toml(path, &input::read_text(path, input::MAX_SOURCE)?)?;
        format::check(path, config.format.unwrap_or(FORMAT), FORMAT)?;
        Ok(Self { path: path.to_owned(), ..config })
    }

    /// The engine with this name, once it has run a trivial program.
    pub fn engine(&self, name: &str, settings: &Settings) -> Result<CommandEngine> {
        let Some(spec) = self.targets.get(name) else {
            let known = self.targets.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            return Err(
                BadInput::at(&self.path, format_args!("there is no [targets.{name}]; the file has: {known}")).into()
            );
        };
        Ok(CommandEngine::probe(name, spec.clone(), &self.path.with_file_name(""), settings)?)
    }
}
