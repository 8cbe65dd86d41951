//! `hakofuzz promote`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::promote::Test;
use hakofuzz::retest;
use hakofuzz_engines::Mode;

use super::console::{Exit, print, say};
use super::options::RootOption;
use super::targets::TargetOptions;

/// Make a test of a finding, and add it to the corpus so that the gate replays it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz promote reports/run-0001/findings/lowering-1a2b3c4d --name break_loses_update\n  hakofuzz promote bug.hako --hakorune ./buggy --smoke tools/smokes/v2/profiles/quick/core/bug.sh"
)]
pub struct Args {
    /// A finding's folder, or a .hako file
    #[arg(value_name = "FINDING")]
    path: PathBuf,
    /// The name in the corpus [default: the finding's id, or the file's name]
    #[arg(long)]
    name: Option<String>,
    /// The corpus
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    /// Also write the test as this new script, for the smoke tests of a Hakorune checkout
    #[arg(long, value_name = "FILE")]
    smoke: Option<PathBuf>,
    #[command(flatten)]
    root: RootOption,
    #[command(flatten)]
    target: TargetOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let reduced = if self.path.is_dir() { self.path.join("reduced.hako") } else { self.path.clone() };
        let folder = reduced.parent().filter(|dir| reduced.ends_with("reduced.hako") && dir.file_name().is_some());
        let named_by = folder.unwrap_or(&reduced).file_stem().unwrap_or_default();
        let name = self.name.clone().unwrap_or_else(|| named_by.to_string_lossy().into_owned());
        let finding = folder.and_then(|folder| retest::read(folder).ok()?.pop()).map(|(_, finding)| finding);
        let mode = finding.as_ref().and_then(|finding| finding.modes().next()).unwrap_or_default();

        let resolver = self.root.resolver()?;
        let test = if self.target.names_a_target() {
            Test::failing_on(&self.target.start_in(&[mode])?.engines(), &reduced, &resolver)?
        } else {
            // The run that made a finding has tried its test.
            let tried = Some(self.path.join("test.hako")).filter(|test| test.is_file());
            let mut test = Test::of(tried.as_ref().unwrap_or(&reduced), &resolver)?;
            test.is_hidden = finding.is_some_and(|finding| finding.is_hidden);
            test
        };
        let mode: Mode = self.target.modes().first().copied().unwrap_or(mode);
        let saved = test.save(&self.corpus, &name, self.smoke.as_deref().map(|script| (script, mode)))?;
        if test.is_untried {
            say(
                "The program now prints its result and returns 0. With --hakorune BIN, promote makes sure that it still fails.",
            );
        } else if !test.returns_zero() {
            say("The program is kept as it is, and does not return 0.");
        }
        print(format_args!("{}\n", saved.display())).map(|()| Exit::Clean)
    }
}
