//! `hakofuzz reduce`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use hakofuzz::campaign::{Campaign, standard};
use hakofuzz::files::{Durability, check_writable_file, write_atomically};
use hakofuzz::fuzzing;
use hakofuzz::input::{self, BadInput};
use hakofuzz::locate::Locator;
use hakofuzz::report::Entry;
use hakofuzz::results::Record;
use hakofuzz::sources::Admission;
use hakofuzz_engines::{Engine, Halt};
use hakofuzz_judge::{Failure, Judge, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::{self, Standing};
use hakofuzz_triage::{Cut, Effort, Explanation, Finding, Frequency, Memo, Reduced, TRIES_TO_CLEAR, reduce};

use super::console::{Exit, print, print_json, say};
use super::options::{Budget, FileOptions};
use super::targets::{CoverageOption, TargetOptions, Targets};

/// The most candidates that are tested at once.
const MAX_PARALLEL: usize = 8;
/// How many more times the program must fail before it is believed to be steady.
const REPEATS: usize = 8;

/// Print the smallest program that shows the same bug
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz reduce bug.hako --hakorune ./hakorune > small.hako\n  hakofuzz reduce fuzz/artifacts/differential/crash-1f3a --out small.hako"
)]
pub struct Args {
    /// A source file, or an artifact of the differential libFuzzer target under the name that libFuzzer gave it
    file: PathBuf,
    /// Take the file for libFuzzer's bytes, whatever its name
    #[arg(long)]
    bytes: bool,
    /// Also save the result as this new file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the finding as JSON in place of the program
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    coverage: CoverageOption,
}

/// Whether libFuzzer names its artifacts or its corpus like this.
fn is_named_by_libfuzzer(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_artifact = ["crash-", "leak-", "oom-", "timeout-", "slow-unit-", "minimized-from-"]
        .iter()
        .any(|start| name.starts_with(start));
    let is_a_hash = name.len() == 40 && name.chars().all(|c| c.is_ascii_hexdigit());
    (is_artifact && path.extension().is_none()) || is_a_hash
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let case = self.read()?;
        if let Some(out) = &self.out {
            if out.exists() {
                return Err(BadInput::at(out, "this file exists already, and will not be overwritten").into());
            }
            check_writable_file(out)?;
        }
        let targets = self.target.with_coverage(self.target.start()?, &self.coverage)?;
        let Some((engine, failure)) = self.first_failure(&targets, &case)? else {
            let tested = Record::describe(&targets.engines());
            say(format_args!("{}: nothing to reduce, since {tested} gets it right", self.file.display()));
            return Ok(Exit::Clean);
        };

        let pool = Campaign::pool(targets.jobs)?;
        let mut subjects = (0..pool.current_num_threads().min(MAX_PARALLEL))
            .map(|_| Subject::new(engine))
            .collect::<Result<Vec<_>, _>>()?;
        let (case, failure) = subjects[0].flattened(&case, &failure)?.unwrap_or((case, failure));
        if !case.is_editable() {
            let why = if case.home().is_some() {
                "not with its imports in one file"
            } else {
                "the reference cannot evaluate it"
            };
            say(format_args!("{}: not reduced: it fails ({}), and {why}", self.file.display(), failure.lead));
            return Ok(Exit::Findings);
        }
        let memo = Memo::default();
        let effort = Effort {
            budget: Some(self.budget.budget),
            repeats: REPEATS,
            deadline: None,
            stop: targets.stop(),
            memo: &memo,
        };
        let frequency = Frequency::of(&mut subjects[0].head, &case, &failure, REPEATS)?;
        let mut reduced = pool.install(|| reduce(&mut subjects, &case, &failure, frequency, effort))?;
        reduced.finding.count = 1;
        if reduced.cut.is_none()
            && let Err(doubt) = reduced.finding.signature.confirm(&mut subjects[0].head, &reduced.case)?
        {
            bail!("{}: inconclusive: {doubt}:\n{}", self.file.display(), reduced.case.source());
        }
        let plain = Effort { budget: None, repeats: 0, ..effort };
        let explanation = Explanation::of(&mut subjects[0].head, &reduced.case, &reduced.finding.signature, plain);
        let mut explanation = explanation.unwrap_or_default();
        if let (Some(coverage), Some(explanation), None) = (&targets.coverage, &mut explanation, &reduced.cut) {
            let located =
                pool.install(|| Locator::new(coverage, &[engine], &[&reduced.finding])?.suspects(&[&reduced.finding]));
            match located {
                Ok(Ok(suspects)) => explanation.suspects = suspects,
                Ok(Err(reason)) => say(format_args!("No suspects: {reason}.")),
                Err(halt) => reduced.cut = Some(halt.into()),
            }
        }
        self.show(&case, &reduced, explanation)?;
        match reduced.cut {
            Some(Cut::Halt(Halt::Interrupted) | Cut::Deadline) | None => Ok(Exit::Findings),
            Some(Cut::Halt(halt)) => Err(halt.into()),
        }
    }

    fn read(&self) -> Result<Case, BadInput> {
        if self.bytes || is_named_by_libfuzzer(&self.file) {
            return Ok(fuzzing::program_of(&input::read_bytes(&self.file, input::MAX_SOURCE)?));
        }
        let admission = if self.target.is_external() { Admission::EXTERNAL } else { Admission::BUILT_IN };
        let admission = Admission { allows_outside: self.files.allow_outside, ..admission };
        Ok(admission.admit(&self.files.root.read(&self.file)?)?)
    }

    /// The first engine that fails the program, unless a back end fails it worse. It is an error if none does and not
    /// all could judge it.
    fn first_failure<'a>(&self, targets: &'a Targets, case: &Case) -> Result<Option<(&'a dyn Engine, Failure)>> {
        let mut first: Option<(&dyn Engine, Failure)> = None;
        let (mut is_right, mut refusal, mut doubt) = (false, None, None);
        for engine in targets.engines() {
            let is_native = engine.capabilities().is_native();
            if first.is_some() && !is_native {
                continue;
            }
            let judgement = Judge::new(engine)?.provoke(case, TRIES_TO_CLEAR)?;
            let ruling = gate::rule(&standard(Standing::Refused, engine), &judgement.side(), targets.waivers);
            if !ruling.is_green() {
                doubt = doubt.or(judgement.doubt().cloned());
            }
            match judgement.verdict {
                Verdict::Failed(failure) => {
                    if first.as_ref().is_none_or(|(_, known)| failure.precedence() > known.precedence()) {
                        first = Some((engine, *failure));
                    }
                }
                Verdict::Agreed { .. } => is_right = true,
                Verdict::Refused(reason) => {
                    is_right &= !is_native;
                    refusal = Some(reason);
                }
                Verdict::Inconclusive(_) => {}
            }
        }
        match (doubt, refusal) {
            _ if first.is_some() => Ok(first),
            (Some(doubt), _) => bail!("{}: inconclusive: {doubt}", self.file.display()),
            (None, Some(reason)) if !is_right => bail!("{}: the target refuses it: {reason}", self.file.display()),
            _ => Ok(None),
        }
    }

    fn show(&self, original: &Case, reduced: &Reduced, explanation: Option<Explanation>) -> Result<()> {
        let Finding { title, signature, exemplar, .. } = &reduced.finding;
        let entry =
            Entry { id: &signature.id(), finding: &reduced.finding, explanation: explanation.as_ref(), is_new: false };
        let path = self.out.as_deref().map_or("reduced.hako".into(), |out| out.to_string_lossy());
        if self.json {
            print_json(&format!("{:#}", entry.json(&path)))?
        } else {
            print(&exemplar.source)?
        }
        let (before, after) = (original.program.statement_count(), exemplar.statements);
        let stopped = if reduced.cut.is_some() { ", when it was interrupted" } else { "" };
        say(format_args!(
            "{}: {title}\n{}From {before} to {after} statements in {} runs{stopped}.",
            entry.id,
            entry.terminal(&path),
            exemplar.runs
        ));
        if self.out.is_none() && explanation.as_ref().is_some_and(|known| !known.command.is_empty()) {
            say(format_args!("For that command, save the program as {path}."));
        }
        if let Some(other) = reduced.other_failure() {
            say(format_args!(
                "On the way, this program failed in another way; `hakofuzz check` makes findings of such:\n{}",
                other.source()
            ));
        }
        self.out.as_deref().map_or(Ok(()), |out| write_atomically(out, &exemplar.source, Durability::Synced))
    }
}
