//! `hakofuzz promote`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::promote::Test;
use hakofuzz::results::{FindingFolder, REDUCED};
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
        let (folder, resolver) = (FindingFolder::at(&self.path)?, self.root.resolver()?);
        let test = match &folder {
            _ if self.target.names_a_target() => {
                let program = folder.as_ref().map_or(self.path.clone(), |folder| folder.dir.join(REDUCED));
                let finding = folder.as_ref().map(|folder| &folder.finding);
                let mode = finding.and_then(|finding| finding.modes().next()).unwrap_or_default();
                Test::failing_on(&self.target.start_in(&[mode])?.engines(), &program, finding, &resolver)?
            }
            Some(folder) => Test::of_finding(folder, &resolver)?,
            None => Test::of(&self.path, &resolver)?,
        };
        let own_name = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.name.clone().or(folder.map(|folder| folder.id)).unwrap_or_else(own_name);
        let saved = test.save(&self.corpus, &name, self.smoke.as_deref())?;
        if test.is_untried() {
            say(format_args!(
                "The test prints its result and returns 0. That can hide a bug, so the program is also kept as \
                 {name}.given.hako. With --hakorune BIN, promote finds a form that still fails."
            ));
        } else if !test.returns_zero() {
            say("The program is kept as it is, and does not return 0.");
        }
        if test.is_native {
            say("It fails as an executable, so a gate needs --native to test it.");
        } else if test.mode != Mode::Default {
            say(format_args!("It fails in {0} mode, so a gate needs --mode {0} to test it.", test.mode));
        }
        print(format_args!("{}\n", saved.display())).map(|()| Exit::Clean)
    }
}
