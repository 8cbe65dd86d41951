//! `hakofuzz report`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::results::merge;
use hakofuzz::store::Store;
use hakofuzz_engines::Stop;

use super::conclude::conclude;
use super::console::Exit;

/// Merge the results of several runs or shards
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  hakofuzz report night/1 night/2 night/3 night/4 --out night/all")]
pub struct Args {
    /// Results folders
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// Write the merged results to this folder [default: a new one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let record = merge(&self.dirs)?;
        conclude(&record, Some(Store::create(self.out.as_deref(), "report")?), self.json, &Stop::default())
    }
}
