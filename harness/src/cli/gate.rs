//! `hakofuzz gate`

use std::path::{Path, PathBuf};

use anyhow::Result;
use hakofuzz::campaign::{Baseline, Programs, profile_for};
use hakofuzz::files::check_writable_file;
use hakofuzz::gate::{self, Corpus, KnownBaseline, KnownFile, Suite};
use hakofuzz::results::Record;
use hakofuzz::store::Store;

use super::bisect;
use super::conclude::{conclude, judge_all};
use super::console::{Exit, say};
use super::options::{FileOptions, OutputOptions};
use super::targets::{TargetOptions, Targets};

/// Replay the corpus and a fixed set of programs, and say whether a change may merge
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz gate\n  hakofuzz gate --hakorune ./head --base ./base\n  hakofuzz gate --hakorune ./head --write-known known.toml\n  hakofuzz gate --hakorune ./head --known known.toml\n  git bisect run sh -c 'cargo build || exit 125; hakofuzz gate --hakorune target/debug/hakorune --bisect bug.hako'"
)]
pub struct Args {
    /// Fail only where HEAD is worse than this binary
    #[arg(long, value_name = "BIN", requires = "hakorune", conflicts_with_all = ["known", "write_known", "target"])]
    base: Option<PathBuf>,
    /// Fail only where HEAD is worse than this known-findings file says
    #[arg(long, value_name = "FILE", conflicts_with = "write_known")]
    known: Option<PathBuf>,
    /// Write the known-findings file, keeping its issue links
    #[arg(long, value_name = "FILE")]
    write_known: Option<PathBuf>,
    /// Let the binary refuse programs that were right before
    #[arg(long, visible_alias = "allow-new-refusals")]
    allow_refusals: bool,
    /// Judge one program for `git bisect run`: 0 right, 1 wrong, 125 refused or cannot tell, 128 bad usage
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "known", "write_known"])]
    bisect: Option<PathBuf>,
    /// With --bisect, count a refusal as wrong
    #[arg(long, requires = "bisect")]
    refusal_is_bad: bool,
    /// The number of generated programs [default: 10000, 1000 for a binary, or as in the --known file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Suite::MAX_GENERATED))]
    programs: Option<u64>,
    /// Programs to replay besides the built-in ones [default: corpus/, if it exists]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    pub output: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(file) = &self.bisect {
            return Ok(bisect::judge(file, &self.files, &self.target, self.refusal_is_bad));
        }
        self.write_known.as_deref().map_or(Ok(()), check_writable_file)?;
        let has_contents = |path: &&Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let path = self.known.as_deref().or(self.write_known.as_deref().filter(has_contents));
        let file = path.map(KnownFile::read).transpose()?;
        let store = self.output.claim("gate")?;
        let mut targets = self.target.start_for(&self.files)?;
        targets.waivers.refusals = self.allow_refusals;
        if let Some((path, file)) = path.zip(file.as_ref()) {
            let check = if self.known.is_some() { KnownFile::check_covers } else { KnownFile::check_rewritable };
            check(file, path, &targets.engines())?;
        }

        let corpus = Corpus::load(self.corpus.as_deref().or(Some(Path::new("corpus")).filter(|dir| dir.is_dir())));
        let profile = profile_for(targets.engines()[0]);
        let recorded = file.as_ref().map(|file| file.generated.min(Suite::MAX_GENERATED));
        let size = self.programs.or(recorded).unwrap_or(Suite::default_size(profile));
        let against = file.as_ref().filter(|_| self.known.is_some());
        let suite = Suite::new(corpus.programs, Suite::generator(profile, against), size, file.as_ref());

        let mut record = match (&self.base, &file) {
            (Some(base), _) => self.against_binary(&targets, &suite, base)?,
            (None, Some(file)) if self.known.is_some() => self.against_file(&targets, &suite, file),
            _ if self.write_known.is_some() => self.judge(&targets, &suite, Baseline::Recording),
            _ => self.judge(&targets, &suite, Baseline::Nothing),
        };
        corpus.skipped.into_iter().for_each(|skip| record.progress.settled.skip(skip));
        match &self.write_known {
            Some(path) => self.write(path, file.as_ref(), &targets, &suite, record, store),
            None => conclude(&record, store, self.output.json, targets.stop()),
        }
    }

    fn judge(&self, targets: &Targets, suite: &Suite, baseline: Baseline) -> Record {
        let mut campaign = targets.campaign(Programs::Listed(&suite.programs), self.output.budget());
        campaign.baseline = baseline;
        let mut record = judge_all("gate", &campaign);
        record.notes = gate::notes(&suite.programs, &record.results().cells);
        record
    }

    fn against_binary(&self, targets: &Targets, suite: &Suite, base: &Path) -> Result<Record> {
        let bases = self.target.in_each_mode(base, &targets.settings)?;
        let bases: Vec<_> = bases.iter().map(Box::as_ref).collect();
        let record = self.judge(targets, suite, Baseline::Engines(&bases));
        Ok(Record { target: format!("{}, against {}", record.target, Record::describe(&bases)), ..record })
    }

    fn against_file(&self, targets: &Targets, suite: &Suite, file: &KnownFile) -> Record {
        let baseline = KnownBaseline::new(file, suite, &targets.engines());
        let mut record = self.judge(targets, suite, Baseline::Recorded(&baseline));
        record.notes.splice(..0, baseline.notes(&record.results().cells));
        record
    }

    /// Writes the known-findings file, unless the gate has left programs out.
    fn write(
        &self,
        path: &Path,
        old: Option<&KnownFile>,
        targets: &Targets,
        suite: &Suite,
        mut record: Record,
        store: Option<Store>,
    ) -> Result<Exit> {
        // The file records what could not be judged as just that.
        record.progress.settled.undecided = 0;
        let results = record.results();
        let written = if record.problems(&results).is_empty() && !results.has_bad_input() {
            let mut file = KnownFile::of(suite, &targets.engines(), &results);
            if let Some(old) = old {
                file.keep_links_of(old);
            }
            file.write(path)
        } else {
            Err(anyhow::anyhow!("{} was not written, since the gate did not judge all of its programs", path.display()))
        };
        record.errors.extend(written.as_ref().err().map(|error| format!("{error:#}")));
        let exit = conclude(&record, store, self.output.json, targets.stop())?;
        if written.is_ok() {
            say(format_args!("wrote {}, with {} failing programs", path.display(), results.failing));
        }
        Ok(if exit == Exit::Findings { Exit::Clean } else { exit })
    }
}
