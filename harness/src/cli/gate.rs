//! `hakofuzz gate`

use std::path::{Path, PathBuf};

use anyhow::Result;
use hakofuzz::campaign::{Baseline, Bases, Campaign, Enough, Programs, Recorded, profile_for, profile_of};
use hakofuzz::files::check_writable_file;
use hakofuzz::gate::{self, Corpus, Judged, KnownBaseline, KnownFile, Remembered, Stock, Suite, SuiteFile};
use hakofuzz::input::{BadInput, Named};
use hakofuzz::results::{Record, Results};
use hakofuzz::store::Store;
use hakofuzz::text::counted;
use hakofuzz_engines::{Engine, Native};

use super::conclude::{conclude, judge_all};
use super::console::{Exit, say};
use super::options::{CacheOptions, FileOptions, OutputOptions};
use super::targets::{CoverageOption, TargetOptions, Targets};
use super::{bisect, own_command};

/// Replay the corpus and a fixed suite of programs, and say whether a change may merge
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz gate\n  hakofuzz gate --hakorune ./head --base ./base\n  hakofuzz gate --hakorune ./head --base ./base --known accepted.toml\n  hakofuzz gate --hakorune ./head --write-known known.toml\n  hakofuzz gate --hakorune ./head --known known.toml\n  git bisect run sh -c 'cargo build || exit 125; hakofuzz gate --hakorune target/debug/hakorune --bisect bug.hako'"
)]
pub struct Args {
    /// Fail only where HEAD is worse than this binary
    #[arg(long, value_name = "BIN", requires = "hakorune", conflicts_with_all = ["write_known", "target"])]
    base: Option<PathBuf>,
    /// The back end of --base [default: the one beside that binary, or else the same as --native]
    #[arg(long, value_name = "DIR", requires_all = ["base", "native"])]
    base_native: Option<PathBuf>,
    /// The commit of --base, to mark the suspects that the change touched [default: the one checked out where it lies]
    #[arg(long, value_name = "REV", requires_all = ["base", "coverage"])]
    base_commit: Option<String>,
    /// Fail only where HEAD is worse than this known-findings file says; with --base, let pass what it records
    #[arg(long, value_name = "FILE", conflicts_with = "write_known")]
    known: Option<PathBuf>,
    /// Write the known-findings file, keeping its issue links
    #[arg(long, value_name = "FILE")]
    write_known: Option<PathBuf>,
    /// Add the regressions against --base to this known-findings file, which is made if need be
    #[arg(long, value_name = "FILE", requires = "base", conflicts_with = "known")]
    accept: Option<PathBuf>,
    /// Stop at the first regression
    #[arg(long, conflicts_with_all = ["write_known", "accept", "keep_going"])]
    fail_fast: bool,
    /// Judge every program, however many regressions there are [default: stop after a few]
    #[arg(long)]
    keep_going: bool,
    /// Let the binary refuse programs that were right before
    #[arg(long, visible_alias = "allow-new-refusals")]
    allow_refusals: bool,
    /// Judge one program for `git bisect run`: 0 right, 1 wrong, 125 refused or cannot tell, 128 bad usage
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "known", "write_known", "suite", "fail_fast", "keep_going", "coverage"])]
    bisect: Option<PathBuf>,
    /// With --bisect, count a refusal as wrong
    #[arg(long, requires = "bisect")]
    refusal_is_bad: bool,
    /// The number of programs besides the corpus [default: 10000, a binary's whole suite, or as in the --known file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Suite::MAX_OWN))]
    programs: Option<u64>,
    /// Programs to replay besides the built-in ones [default: corpus/, if it exists]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// For a binary or a command, a suite from `hakofuzz distil` in place of the distilled programs
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheOptions,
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
        if let Some(file) = &self.bisect {
            return Ok(bisect::judge(file, &self.files, &self.target, self.refusal_is_bad));
        }
        if let Some(path) = self.written() {
            check_writable_file(path)?;
        }
        let has_contents = |path: &&Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let path = self.known.as_deref().or(self.written().filter(has_contents));
        let file = path.map(KnownFile::read).transpose()?;
        let chosen = self.suite.as_deref().map(SuiteFile::read).transpose()?;
        let store = self.output.claim("gate")?;
        let mut targets = self.target.with_coverage(self.target.start_for(&self.files)?, &self.coverage)?;
        targets.waivers.refusals = self.allow_refusals;
        if let (Some(coverage), Some(base)) = (&mut targets.coverage, &self.base) {
            coverage.compare_with(base, self.base_commit.as_deref())?;
        }
        if let (Some(path), Some(file)) = (path, &file) {
            self.check_fits(path, file, &targets)?;
        }

        let corpus = Corpus::load(self.corpus.as_deref().or(Some(Path::new("corpus")).filter(|dir| dir.is_dir())));
        let suite = self.suite(corpus.programs, chosen, file.as_ref(), &targets)?;
        let recorded = file.as_ref().map(|file| KnownBaseline::new(file, &suite, &targets.engines()));
        let mut record = match (&self.base, &recorded) {
            (Some(base), _) => self.against_binary(&targets, &suite, base, recorded.as_ref())?,
            _ if self.write_known.is_some() => judge(&self.campaign(&targets, &suite, Baseline::Recording), &suite),
            (None, Some(recorded)) => {
                let mut record = judge(&self.campaign(&targets, &suite, Baseline::Recorded(recorded)), &suite);
                record.notes.splice(..0, recorded.notes(&record.results().cells));
                record
            }
            (None, None) => judge(&self.campaign(&targets, &suite, Baseline::Nothing), &suite),
        };
        corpus.skipped.into_iter().for_each(|skip| record.progress.settled.skip(skip));
        let Some(path) = self.written() else {
            if record.results().failing > 0 {
                record.gating.accept = self.command_to_accept(file.as_ref(), &targets);
            }
            return conclude(&record, store, self.output.json, targets.stop());
        };
        let new_file = |results: &Results| self.new_file(file, &targets, &suite, results);
        self.write(path, new_file, &targets, record, store)
    }

    /// The known-findings file that is to be written.
    fn written(&self) -> Option<&Path> {
        self.write_known.as_deref().or(self.accept.as_deref())
    }

    fn check_fits(&self, path: &Path, file: &KnownFile, targets: &Targets) -> Result<(), BadInput> {
        match (&self.base, self.written()) {
            (Some(_), Some(_)) if file.is_format_1() => {
                Err(BadInput::at(path, "this file has format 1; rewrite it with --write-known, or name another"))
            }
            // A configuration that it lacks has no accepted regressions.
            (Some(_), _) => Ok(()),
            (None, Some(_)) => file.check_rewritable(path, &targets.engines()),
            (None, None) => file.check_covers(path, &targets.engines()),
        }
    }

    fn suite(
        &self,
        corpus: Vec<Named>,
        chosen: Option<SuiteFile>,
        file: Option<&KnownFile>,
        targets: &Targets,
    ) -> Result<Suite, BadInput> {
        if let Some(path) = self.suite.as_ref().filter(|_| !self.target.is_external()) {
            return Err(BadInput::at(path, "a suite is for a binary or a command; give --hakorune or --target"));
        }
        let profile = profile_of(&targets.engines());
        let file = file.filter(|_| self.base.is_none());
        let (stock, recorded) = match file {
            Some(file) if self.write_known.is_some() => (Stock::new(profile, chosen), file.count_for_rewrite()),
            Some(file) if file.is_format_1() => (Stock::of_format_1(profile_for(targets.engines()[0])), file.count()),
            _ => (Stock::new(profile, chosen), file.and_then(KnownFile::count)),
        };
        Ok(Suite::new(corpus, stock, self.programs.or(recorded), file))
    }

    fn campaign<'a>(&self, targets: &'a Targets, suite: &'a Suite, baseline: Baseline<'a>) -> Campaign<'a> {
        let mut campaign = targets.campaign(Programs::Listed(&suite.programs), self.output.budget());
        campaign.baseline = baseline;
        let has_a_base = self.base.is_some() || self.known.is_some();
        if self.fail_fast {
            campaign.enough = Enough::One;
        } else if has_a_base && self.target.is_external() && !self.keep_going && self.accept.is_none() {
            campaign.enough = Enough::Several;
        }
        campaign
    }

    fn against_binary(
        &self,
        targets: &Targets,
        suite: &Suite,
        base: &Path,
        accepted: Option<&KnownBaseline>,
    ) -> Result<Record> {
        let native = self.back_end_of(base);
        let (cache, engines) = (self.cache.open()?, self.target.in_each_mode(base, native, &targets.settings)?);
        let engines: Vec<_> = engines.iter().map(Box::as_ref).collect();
        let of_base = Remembered::open(&cache, &engines, &suite.programs);
        let bases = Bases { engines, right: of_base.right(), accepted: accepted.map(|file| file as &dyn Recorded) };
        let campaign = self.campaign(targets, suite, Baseline::Engines(&bases));
        let mut record = judge(&campaign, suite);
        record.target = format!("{}, against {}", record.target, Record::describe(&bases.engines));
        let back_end = |engines: &[&dyn Engine]| engines.iter().find(|it| it.capabilities().is_native())?.fingerprint();
        if native.is_some() && back_end(&bases.engines) == back_end(&campaign.engines) {
            let note = "BASE has HEAD's back end, so no change to that was tested. --base-native names BASE's own.";
            record.notes.insert(0, note.to_owned());
        }

        let results = record.results();
        of_base.add(&results.cells, |cell| &cell.base);
        // Today's HEAD is tomorrow's BASE.
        Remembered::open(&cache, &campaign.engines, &suite.programs).add(&results.cells, |cell| &cell.head);
        if record.finished {
            Judged { campaign: &campaign, bases: &bases.engines, programs: &suite.programs, results: &results }
                .explain(&mut record);
        }
        record.seconds = campaign.start.elapsed().as_secs_f64();
        Ok(record)
    }

    /// The folder of BASE's back end, if executables are tested.
    fn back_end_of<'a>(&'a self, base: &'a Path) -> Option<&'a Path> {
        let beside = base.parent().filter(|folder| Native::is_in(folder));
        self.target.native().map(|of_head| self.base_native.as_deref().or(beside).unwrap_or(of_head))
    }

    /// The command after which this gate lets its regressions pass.
    fn command_to_accept(&self, file: Option<&KnownFile>, targets: &Targets) -> Option<String> {
        let (flag, path) = match (&self.base, self.known.as_deref()) {
            (Some(_), Some(path)) if file.is_some_and(|file| !file.is_format_1()) => ("--accept", path),
            (Some(_), _) => ("--accept", Path::new("accepted.toml")),
            (None, path) => ("--write-known", path?),
        };
        // A rewrite must test all that the file records.
        let untested = file.filter(|_| self.base.is_none()).map(|file| file.untested(&targets.engines()));
        let more = self.target.options_to_add(&untested.unwrap_or_default())?;
        Some(own_command::with(&["--known", "--out"], &["--json", "--fail-fast"], more, flag, path))
    }

    fn new_file(&self, old: Option<KnownFile>, targets: &Targets, suite: &Suite, results: &Results) -> KnownFile {
        if self.accept.is_some() {
            let mut file = old.unwrap_or_else(|| KnownFile::empty(suite.count));
            file.accept(suite, &targets.engines(), results);
            return file;
        }
        let mut file = KnownFile::of(suite, &targets.engines(), results);
        if let Some(old) = &old {
            file.keep_links_of(old);
        }
        file
    }

    /// Writes a known-findings file, unless the gate has left programs out.
    fn write(
        &self,
        path: &Path,
        new_file: impl FnOnce(&Results) -> KnownFile,
        targets: &Targets,
        mut record: Record,
        store: Option<Store>,
    ) -> Result<Exit> {
        // The file records what could not be judged as just that. Against a binary, that cannot be accepted.
        if self.accept.is_none() {
            record.progress.settled.undecided = 0;
        }
        let results = record.results();
        let written = if record.problems(&results).is_empty() && !results.has_bad_input() {
            new_file(&results).write(path)
        } else {
            Err(anyhow::anyhow!("{} was not written, since the gate did not judge all of its programs", path.display()))
        };
        record.errors.extend(written.as_ref().err().map(|error| format!("{error:#}")));
        let exit = conclude(&record, store, self.output.json, targets.stop())?;
        match (written, path.display(), results.failing) {
            (Ok(()), path, count) if self.accept.is_some() => {
                let added = counted(count, "regression", "regressions");
                say(format_args!("added {added} to {path}; gate with --known {path}"))
            }
            (Ok(()), path, count) => say(format_args!("wrote {path}, with {count} failing programs")),
            (Err(_), ..) => {}
        }
        Ok(if exit == Exit::Findings { Exit::Clean } else { exit })
    }
}

fn judge(campaign: &Campaign, suite: &Suite) -> Record {
    let mut record = judge_all("gate", campaign);
    let results = record.results();
    record.notes = gate::notes(&suite.programs, &results.cells);
    let skipped: usize = results.skipped.values().map(|files| files.names.len()).sum();
    let left = suite.programs.len().saturating_sub(results.programs as usize + skipped);
    if record.finished && left > 0 {
        record.notes.insert(
            0,
            format!("The gate is red, so it stopped with {left} programs left. --keep-going judges them all."),
        );
    }
    record
}
