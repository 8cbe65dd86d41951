//! `hakofuzz distil`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::campaign::Programs;
use hakofuzz::distil::{Distillation, Distilled};
use hakofuzz::files::check_writable_file;
use hakofuzz::gate::SuiteFile;
use hakofuzz::input::BadInput;
use hakofuzz_triage::DEFAULT_BUDGET;

use super::console::{Exit, say};
use super::targets::{CoverageOption, TargetOptions};

/// Choose the programs of a gate from a long run
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  hakofuzz distil --hakorune ./hakorune --coverage ./instrumented --out suite.toml\n  hakofuzz gate --hakorune ./head --base ./base --suite suite.toml"
)]
pub struct Args {
    /// The suite file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many programs to generate
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    programs: u64,
    /// How many of them to keep
    #[arg(long, value_name = "N", default_value_t = 1_200, value_parser = clap::value_parser!(u32).range(1..=50_000))]
    keep: u32,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    coverage: CoverageOption,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        check_writable_file(&self.out)?;
        if self.out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && SuiteFile::read(&self.out).is_err()
        {
            return Err(BadInput::at(&self.out, "this file is not a suite, and will not be overwritten").into());
        }
        let targets = self.target.start()?;
        if !self.target.is_external() || targets.engines().len() > 1 {
            return Err(BadInput("a suite is distilled on one binary in one mode, or on one command".to_owned()).into());
        }
        let targets = self.target.with_coverage(targets, &self.coverage)?;
        let campaign = targets.campaign(Programs::generated(self.seed, self.programs), Some(DEFAULT_BUDGET));
        let bar = campaign.bar.clone();
        let distilled =
            Distillation { campaign, seed: self.seed, programs: self.programs, keep: self.keep as usize }.run();
        bar.finish_and_clear();
        let Distilled { file, right, sweeps, wrong, reached_by_all, reached_by_chosen } = distilled?;
        file.write(&self.out)?;
        say(format_args!(
            "wrote {}: {right} right programs, {sweeps} sweeps and {wrong} wrong programs. Those chosen reach {reached_by_chosen} of the {reached_by_all} things that the run reached.",
            self.out.display()
        ));
        Ok(Exit::Clean)
    }
}
