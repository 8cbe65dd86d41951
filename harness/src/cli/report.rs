//! `hakofuzz report`

use std::path::PathBuf;

use anyhow::Result;

use super::conclude::conclude;
use super::{Exit, say};
use crate::campaign::{Record, Store};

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
        let (mut record, gaps) = Record::merge(&self.dirs)?;
        record.notes.extend(gaps.iter().map(|gap| format!("Incomplete: {gap}.")));
        let exit = conclude(&record, Some(Store::create(self.out.as_deref(), "report")?), self.json)?;
        gaps.iter().for_each(|gap| say(format_args!("error: {gap}")));
        Ok(if gaps.is_empty() { exit } else { Exit::Unable })
    }
}
