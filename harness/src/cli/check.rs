//! `hakofuzz check`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::conclude::{conclude, judge_all, named_store};
use super::options::{OutputOptions, TargetOptions};
use crate::campaign::Programs;
use crate::input::{self, BadInput};

/// Judge .hako files with every oracle, and reduce and group those that fail
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  hakofuzz check bug.hako tests/ --hakorune ./hakorune")]
pub struct Args {
    /// Files, and folders to search for .hako files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (files, errors) = input::hako_files(&self.paths);
        if files.is_empty() {
            return Err(errors
                .into_iter()
                .next()
                .unwrap_or_else(|| BadInput::at(&self.paths[0], "there is no .hako file here"))
                .into());
        }
        let target = self.target.start()?;
        let store = named_store("check", &self.output)?;
        let mut record = judge_all("check", &*target, Programs::Files(&files), &self.output)?;
        record.progress.settled.unreadable.extend(errors.into_iter().map(|error| error.0));
        conclude(&record, store, self.output.json)
    }
}
