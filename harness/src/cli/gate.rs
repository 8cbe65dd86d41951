//! `hakofuzz gate`

use std::path::{Path, PathBuf};

use anyhow::Result;
use hakofuzz_core::Limits;

use super::conclude::{conclude, judge_all, named_store};
use super::options::{OutputOptions, TargetOptions};
use super::{Exit, print, say};
use crate::Verdict;
use crate::campaign::{Named, Programs, Record};
use crate::gate::{self, Corpus, Excusing, KnownFile, Regressions};
use crate::input;
use crate::target::Target;

/// Replay the corpus and a fixed set of programs, and say whether a change may merge
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz gate\n  hakofuzz gate --hakorune ./head --base ./base\n  hakofuzz gate --hakorune ./head --write-known known.toml\n  hakofuzz gate --hakorune ./head --known known.toml\n  git bisect run sh -c 'cargo build || exit 125; hakofuzz gate --hakorune target/debug/hakorune --bisect bug.hako'"
)]
pub struct Args {
    /// Fail only on what this binary gets right or refuses
    #[arg(long, value_name = "BIN", requires = "hakorune", conflicts_with_all = ["known", "write_known", "target"])]
    base: Option<PathBuf>,
    /// Fail only on what this known-findings file does not list
    #[arg(long, value_name = "FILE", conflicts_with = "write_known")]
    known: Option<PathBuf>,
    /// Write the known-findings file, keeping its issue links
    #[arg(long, value_name = "FILE")]
    write_known: Option<PathBuf>,
    /// Let the binary refuse programs that were right before
    #[arg(long, visible_alias = "allow-new-refusals")]
    allow_refusals: bool,
    /// Judge one program for `git bisect run`: 0 right, 1 wrong, 125 refused or cannot tell
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "known", "write_known"])]
    bisect: Option<PathBuf>,
    /// With --bisect, count a refusal as wrong
    #[arg(long, requires = "bisect")]
    refusal_is_bad: bool,
    /// The number of generated programs [default: 10000, 1000 for a binary, or as in the --known file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000))]
    programs: Option<u64>,
    /// Programs to replay besides the built-in ones [default: corpus/, if it exists]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(file) = &self.bisect {
            return Ok(self.bisect(file).unwrap_or_else(|error| {
                say(format_args!("cannot judge: {error:#}"));
                Exit::Skip
            }));
        }
        let rewritten = self.write_known.as_deref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
        let file = self.known.as_deref().or(rewritten).map(KnownFile::read).transpose()?;
        let target = self.target.start()?;
        let base = self.base.as_deref().map(|base| self.target.other_binary(base)).transpose()?;
        let store = named_store("gate", &self.output)?;

        let size = self
            .programs
            .or(file.as_ref().map(|file| file.generated.min(100_000)))
            .unwrap_or(gate::default_size(target.profile()));
        let Corpus { mut programs, problems } =
            Corpus::load(self.corpus.as_deref().or(Some(Path::new("corpus")).filter(|dir| dir.is_dir())));
        programs.extend(gate::generated(target.profile(), size));
        file.iter().for_each(|file| file.complete(&mut programs));

        let mut record = if let Some(base) = &base {
            let regressions = Regressions::new(&*target, &**base, self.allow_refusals);
            let record = self.judge(&regressions, &programs)?;
            Record { notes: regressions.notes(&programs), ..record }
        } else if let Some(path) = &self.write_known {
            let recorder = Excusing::new(&*target, None, true);
            let record = self.judge(&recorder, &programs)?;
            let results = record.results();
            if record.finished && problems.is_empty() && results.compared > 0 {
                recorder.to_file(&programs, &results, size, file.as_ref()).write(path)?;
                conclude(&record, store, self.output.json)?;
                say(format_args!("wrote {}, with {} failing programs", path.display(), results.failing));
                return Ok(Exit::Clean);
            }
            problems.iter().for_each(|problem| say(format_args!("error: {problem}")));
            anyhow::bail!("{} was not written, since the gate did not judge all of its programs", path.display());
        } else if let Some(file) = &file {
            self.against_file(&*target, file, programs)?
        } else {
            self.judge(&*target, &programs)?
        };
        record.progress.settled.unreadable.extend(problems);
        conclude(&record, store, self.output.json)
    }

    fn judge(&self, target: &dyn Target, programs: &[Named]) -> Result<Record> {
        judge_all("gate", target, Programs::Listed(programs), &self.output)
    }

    fn against_file(&self, target: &dyn Target, file: &KnownFile, mut programs: Vec<Named>) -> Result<Record> {
        let excusing = Excusing::new(target, Some(file), self.allow_refusals);
        let unseen = excusing.unseen(&mut programs).len();
        let changed = format!(
            "The gate's programs have changed since the known-findings file was written: {unseen} are not in it, and were not judged. Rewrite it with --write-known."
        );
        anyhow::ensure!(unseen <= programs.len(), changed);
        let record = self.judge(&excusing, &programs)?;
        if unseen > 0 {
            say(&changed);
        }
        Ok(Record {
            notes: (unseen > 0).then_some(changed).into_iter().chain(excusing.notes(file)).collect(),
            ..record
        })
    }

    fn bisect(&self, file: &Path) -> Result<Exit> {
        let case = input::read_case(file, Limits::DEFAULT)?;
        if let Some(limit) = case.unfinished() {
            anyhow::bail!("the reference {limit}");
        }
        let (exit, words) = match self.target.start()?.session()?.examine(&case)? {
            Verdict::Agreed(_) => (Exit::Clean, "right".to_owned()),
            Verdict::Failed(failure) => (Exit::Findings, format!("wrong: {}", failure.lead.message)),
            Verdict::Refused(reason) => {
                (if self.refusal_is_bad { Exit::Findings } else { Exit::Skip }, format!("refused: {reason}"))
            }
            Verdict::Inconclusive(reason) => (Exit::Skip, format!("inconclusive: {reason}")),
        };
        print(crate::report::printable(&words) + "\n").map(|()| exit)
    }
}
