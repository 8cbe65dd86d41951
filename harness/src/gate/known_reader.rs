//! Reads a known-findings file of any format, and says whether it is about the engines at hand.

use std::path::Path;

use hakofuzz_engines::{Configuration, Engine};

use super::known::{FORMAT, KnownConfiguration, KnownFile};
use super::known_format_1;
use crate::format::{self, Versioned};
use crate::input::{self, BadInput};

impl KnownFile {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let text = input::read_text(path, input::MAX_JSON)?;
        let Versioned { format } = input::parse_toml(path, &text)?;
        format::check(path, format, FORMAT)?;
        match format {
            1 => input::parse_toml::<known_format_1::File>(path, &text).map(Self::from),
            _ => input::parse_toml(path, &text),
        }
    }

    /// Fails unless the file, which is at `path`, records each of the engines.
    pub fn check_covers(&self, path: &Path, engines: &[&dyn Engine]) -> Result<(), BadInput> {
        self.check_fits(path, engines, |recorded, tested| tested.iter().all(|one| recorded.contains(one)))
    }

    /// Fails if a rewrite from these engines would drop a configuration that the file records.
    pub fn check_rewritable(&self, path: &Path, engines: &[&dyn Engine]) -> Result<(), BadInput> {
        self.check_fits(path, engines, |recorded, tested| recorded.iter().all(|one| tested.contains(one)))
    }

    /// The configurations that it records and these engines are not.
    pub fn untested(&self, engines: &[&dyn Engine]) -> Vec<Configuration> {
        let recorded =
            self.configurations.iter().filter(|_| !self.is_format_1()).map(KnownConfiguration::configuration);
        recorded.filter(|one| engines.iter().all(|engine| engine.configuration() != *one)).collect()
    }

    fn check_fits(
        &self,
        path: &Path,
        engines: &[&dyn Engine],
        fits: fn(&[Configuration], &[Configuration]) -> bool,
    ) -> Result<(), BadInput> {
        let list = |configurations: &[Configuration]| {
            configurations.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
        };
        let tested: Vec<_> = engines.iter().map(|engine| engine.configuration()).collect();
        let recorded: Vec<_> = self.configurations.iter().map(KnownConfiguration::configuration).collect();
        let written_for = if self.is_format_1() {
            // Only the built-in lowerings, with a fault, have outcomes that name a result.
            let outcomes = || self.failing().flat_map(|program| &program.failures).map(|failure| &failure.outcome);
            let is_external = !self.findings.is_empty() && !outcomes().any(|outcome| outcome.starts_with("result "));
            if !is_external || engines.iter().all(|engine| engine.capabilities().is_external()) {
                return Ok(());
            }
            "a binary or a command".to_owned()
        } else if fits(&recorded, &tested) {
            return Ok(());
        } else {
            list(&recorded)
        };
        let advice =
            "give the --hakorune, --mode, --native and --target that it was written with, or name another file";
        Err(BadInput::at(
            path,
            format_args!("this file was written for {written_for}, and the gate tests {}: {advice}", list(&tested)),
        ))
    }
}
