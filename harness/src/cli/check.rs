//! `hakofuzz check`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::campaign::Programs;
use hakofuzz::input::{self, BadInput};
use hakofuzz::results::Skip;

use super::conclude::{conclude, judge_all};
use super::console::Exit;
use super::options::{FileOptions, OutputOptions};
use super::targets::{CoverageOption, TargetOptions};

/// Judge .hako files with every oracle, and reduce and group those that fail
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  hakofuzz check bug.hako tests/ --hakorune ./hakorune")]
pub struct Args {
    /// Files, and folders to search for .hako files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    coverage: CoverageOption,
    #[command(flatten)]
    pub output: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (files, unsearched) = input::hako_files(&self.paths);
        if files.is_empty() {
            let first_error = unsearched.into_iter().next().map(|(_, error)| error);
            return Err(first_error
                .unwrap_or_else(|| BadInput::at(&self.paths[0], "there is no .hako file here"))
                .into());
        }
        let store = self.output.claim("check")?;
        let targets = self.target.with_coverage(self.target.start_for(&self.files)?, &self.coverage)?;
        let mut record = judge_all("check", &targets.campaign(Programs::Files(&files), self.output.budget()));
        for (path, error) in unsearched {
            record.progress.settled.skip(Skip::unusable(&path.to_string_lossy(), error));
        }
        conclude(&record, store, self.output.json, targets.stop())
    }
}
