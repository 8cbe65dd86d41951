//! `hakofuzz reduce`

use std::path::PathBuf;

use anyhow::{Result, bail};
use hakofuzz_core::Limits;

use super::options::{Budget, TargetOptions};
use super::{Exit, print, say};
use crate::campaign::write_atomically;
use crate::input::{self, BadInput};
use crate::reduce::{Memo, Reducer};
use crate::report::Entry;
use crate::triage::Explanation;
use crate::{Case, Finding, Verdict, fuzzing, interrupt};

/// Print the smallest program that shows the same bug
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz reduce bug.hako --hakorune ./hakorune > small.hako\n  hakofuzz reduce fuzz/artifacts/differential/crash-1f3a --out small.hako"
)]
pub struct Args {
    /// A .hako file, or an artifact of the differential libFuzzer target
    file: PathBuf,
    /// Also save the result as this new file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the finding as JSON in place of the program
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    target: TargetOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let case = self.read()?;
        if let Some(out) = self.out.as_deref().filter(|out| out.exists()) {
            return Err(BadInput::at(out, "this file exists already, and will not be overwritten").into());
        }
        if let Some(limit) = case.unfinished() {
            bail!("{}: there is nothing to compare with, since the reference {limit}", self.file.display());
        }
        let target = self.target.start()?;
        let mut sessions =
            (0..rayon::current_num_threads().min(8)).map(|_| target.session()).collect::<Result<Vec<_>>>()?;
        let failure = match sessions[0].examine(&case)? {
            Verdict::Failed(failure) => failure,
            Verdict::Agreed(_) => {
                say(format_args!(
                    "{}: nothing to reduce, since {} gets it right",
                    self.file.display(),
                    target.describe()
                ));
                return Ok(Exit::Clean);
            }
            Verdict::Refused(reason) => bail!("{}: the target refuses it: {reason}", self.file.display()),
            Verdict::Inconclusive(reason) => bail!("{}: inconclusive: {reason}", self.file.display()),
        };
        let reduced = Reducer { sessions: &mut sessions, memo: &Memo::default(), budget: self.budget.budget }
            .reduce(&case, &failure)?;
        let finding = Finding { count: 1, ..Finding::of_reduced(&mut *sessions[0], &reduced, &case, &failure, 0.0)? };
        let source = &finding.exemplar.source;
        let explanation = interrupt::absorb(Explanation::of(&mut *sessions[0], source, false))?;
        let entry =
            Entry { id: &finding.signature.id(), finding: &finding, explanation: explanation.as_ref(), is_new: false };

        self.out.iter().try_for_each(|out| write_atomically(out, source, true))?;
        let path = self.out.as_deref().map_or("reduced.hako".into(), |out| out.to_string_lossy());
        print(if self.json { format!("{:#}\n", entry.json(&path)) } else { source.clone() })?;
        let (before, after) = (case.program.statement_count(), finding.exemplar.statements);
        let stopped = if reduced.interrupted { ", when it was interrupted" } else { "" };
        say(format_args!(
            "{}: {}\n{}From {before} to {after} statements in {} runs{stopped}.",
            entry.id,
            finding.title,
            entry.terminal(&path),
            reduced.runs
        ));
        if let Some((stray, _)) = reduced.strays.iter().find(|(_, trail)| !trail.is_akin_to(&reduced.trail)) {
            say(format_args!(
                "On the way, this program failed in another way; `hakofuzz check` makes findings of such:\n{}",
                stray.source()
            ));
        }
        Ok(Exit::Findings)
    }

    /// A file that is not named `.hako`, and is not a program either, is taken for the generator's bytes.
    fn read(&self) -> Result<Case, BadInput> {
        let as_source = input::read_case(&self.file, Limits::DEFAULT);
        if self.file.extension().is_some_and(|extension| extension == "hako")
            || as_source.as_ref().is_ok_and(|case| !case.output.is_empty())
        {
            return as_source;
        }
        Ok(fuzzing::program_of(&input::read_bytes(&self.file, input::MAX_SOURCE)?))
    }
}
