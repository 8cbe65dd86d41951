//! `hakofuzz run`

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use hakofuzz::campaign::{Campaign, Programs, profile_of};
use hakofuzz::input::BadInput;
use hakofuzz::locate::Coverage;
use hakofuzz::results::{Inheritance, Inherited, Plan, Progress, Record, Shard};
use hakofuzz::retest::changes_since;
use hakofuzz::store::Store;
use hakofuzz::text::counted;
use hakofuzz_engines::{Engine, Halt};
use hakofuzz_generate::{Feedback, Generator, Profile, Seed};
use hakofuzz_lang::Case;
use xxhash_rust::xxh3::Xxh3;

use super::conclude::{conclude, show, take_in};
use super::console::{Exit, say};
use super::options::{CorpusOption, OutputOptions, duration};
use super::targets::{CoverageOption, TargetOptions};

/// Progress is saved as soon as there is a new finding, and else after a hundredth of the time so far, within these.
const BETWEEN_CHECKPOINTS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));

/// Generate programs, judge them, and reduce and group what fails
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz run --programs 1000000\n  hakofuzz run --hakorune ./hakorune --time 8h --shard 2/4 --out night/2\n  hakofuzz run --hakorune ./hakorune --resume --out night/2"
)]
pub struct Args {
    /// The seed [default: 0, or today's date as YYYYMMDD with --time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after generating this many programs, in all shards together [default: 20000, or 500 for a binary]
    #[arg(long, value_name = "N")]
    programs: Option<u64>,
    /// Stop after this long, such as 30s, 10m or 8h
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Take only the I-th of N shares of the programs, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Go on with the run in --out, or with the latest under reports/
    #[arg(long)]
    resume: bool,
    /// Say what is new, still open and gone since this run [default: with --time, the latest under reports/]
    #[arg(long, value_name = "DIR")]
    previous: Option<PathBuf>,
    /// Start with the findings of this run, and with the programs that it kept for their coverage
    #[arg(long, value_name = "DIR")]
    start_from: Option<PathBuf>,
    #[command(flatten)]
    corpus: CorpusOption,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    coverage: CoverageOption,
    #[command(flatten)]
    pub output: OutputOptions,
}

fn today() -> u64 {
    let date: String =
        humantime::format_rfc3339(SystemTime::now()).to_string().chars().filter(char::is_ascii_digit).take(8).collect();
    date.parse().unwrap_or_default()
}

/// What decides a run's programs, besides its seed and its target.
struct Inputs<'a> {
    corpus: &'a [Seed],
    inherited: &'a [Inherited],
    coverage: Option<&'a Coverage>,
}

impl Inputs<'_> {
    /// A hash of them and of what the generator makes, so that runs of different versions or inputs are not mixed.
    fn fingerprint(&self, profile: Profile) -> String {
        let (mut generator, mut case, mut hash) = (Generator::new(profile), Case::default(), Xxh3::new());
        self.corpus.iter().for_each(|seed| hash.update(seed.program().to_string().as_bytes()));
        for index in 0..50 {
            if profile == Profile::Broad {
                generator.seeded(0, index, 0, &[], &mut case);
            } else {
                Feedback::default().draw(&mut generator, (0, index), &[], &|_| Vec::new(), &mut case);
            }
            hash.update(case.source().as_bytes());
        }
        self.inherited.iter().for_each(|left| hash.update(left.case.source().as_bytes()));
        hash.update(self.coverage.map_or_default(Coverage::describe).as_bytes());
        format!("{:016x}", hash.digest())
    }
}

/// The programs of an earlier run that this one starts with. Says how many they are.
fn inherit(earlier: &Record, engines: &[&dyn Engine]) -> Vec<Inherited> {
    let Inheritance { programs, unfit } = earlier.inheritance(engines);
    say(format_args!("Starting with {} of the earlier run.", counted(programs.len(), "program", "programs")));
    if unfit > 0 {
        say(format_args!("Left out: {unfit} that need other files, may reach outside, or do not suit the target."));
    }
    programs
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let corpus = self.corpus.seeds()?;
        let named_previous = self.previous.as_deref().map(Record::read).transpose()?;
        let ancestor = self.start_from.as_deref().map(Record::read).transpose()?;
        let (claimed, stored) = self.open()?;
        let targets = self.target.with_coverage(self.target.start_to_hunt()?, &self.coverage)?;
        let corpus = self.corpus.for_profile(corpus, profile_of(&targets.engines()))?;
        let mut store = claimed.map_or_else(|| Store::create(None, "run"), Ok)?;
        let inherited = ancestor.as_ref().map_or_default(|record| inherit(record, &targets.engines()));
        let inputs = Inputs { corpus: &corpus, inherited: &inherited, coverage: targets.coverage.as_ref() };
        let mut fresh = self.plan(&targets.engines(), &inputs);
        let kept_before = ancestor.map_or_default(|ancestor| ancestor.progress.kept);
        // Only a run that measures them all can tell which are still worth keeping.
        let is_measured = |engine| inputs.coverage.is_some_and(|coverage| coverage.like(engine).is_some());
        if !targets.engines().into_iter().any(is_measured) {
            fresh.progress.keep(kept_before.clone());
        }
        let mut record = match stored {
            Some(stored) => self.resumed(stored, fresh).map_err(|cause| BadInput::at(store.dir(), cause))?,
            None => fresh,
        };
        if record.finished {
            store.complete(&record, targets.stop())?;
            return show(&record, Some(store.dir()), self.output.json);
        }
        store.checkpoint(&record)?;

        let (plan, shard) = record.shards[0].clone();
        let count = plan.programs.map(|generated| generated.saturating_add(inherited.len() as u64));
        let programs = Programs::Generated { seed: plan.seed, count, corpus: &corpus, inherited: &inherited };
        let mut campaign = targets.campaign(programs, plan.budget);
        campaign.shard = shard;
        if let Some(size) = campaign.size() {
            campaign.bar.set_length(size);
            record.is_a_spare_shard = size == 0 && count > Some(0);
        }
        campaign.start = campaign.start.checked_sub(seconds(record.seconds)).unwrap_or(campaign.start);
        let own_deadline = record.time_limit.and_then(|limit| campaign.start.checked_add(seconds(limit)));
        // A --time that does not extend the run's own limit only ends this sitting.
        let pause = self.time.filter(|time| record.time_limit.is_none_or(|limit| time.as_secs_f64() < limit));
        campaign.deadline = own_deadline.into_iter().chain(pause.map(|time| Instant::now() + time)).min();

        let was_stopped = fuzz(&campaign, &mut record, &mut store);
        let has_used_its_time = own_deadline.is_some() && campaign.deadline == own_deadline && !was_stopped;
        record.finished |= has_used_its_time && record.errors.is_empty();
        if has_used_its_time && record.progress.settled.programs < inherited.len() as u64 {
            record.progress.keep(kept_before);
        }
        if let Some(previous) =
            named_previous.or_else(|| self.latest_like(&record, &store)).filter(|_| record.errors.is_empty())
        {
            match changes_since(&campaign, &previous, &record.progress.ungrouped().findings) {
                Ok(changes) => record.changes = Some(changes),
                Err(error) if matches!(error.downcast_ref(), Some(Halt::Interrupted)) => {}
                Err(error) => (record.errors, record.finished) = (vec![format!("{error:#}")], false),
            }
        }
        conclude(&record, Some(store), self.output.json, targets.stop())
    }

    /// The results folder, unless it is a default one that has yet to be made, and the record to resume, if any.
    fn open(&self) -> Result<(Option<Store>, Option<Record>), BadInput> {
        let latest = || Store::defaults("run").into_iter().next().map(|(_, dir)| dir);
        match self.output.out.clone().or_else(latest).filter(|_| self.resume) {
            Some(dir) if dir.join(Record::FILE).exists() => {
                let (store, record) = Store::reopen(&dir)?;
                Ok((Some(store), Some(record).filter(|record| !record.never_started())))
            }
            Some(dir) => Ok((Some(Store::create(Some(&dir), "run")?), None)),
            None => Ok((self.output.claim("run")?, None)),
        }
    }

    /// The record of a run that starts now.
    fn plan(&self, engines: &[&dyn Engine], inputs: &Inputs) -> Record {
        let profile = profile_of(engines);
        let short = if profile == Profile::Broad { 20_000 } else { 500 };
        let (seed, programs) = match self.time {
            Some(_) => (self.seed.unwrap_or_else(today), self.programs),
            None => (self.seed.unwrap_or(0), self.programs.or(Some(short))),
        };
        let plan = Plan { seed, programs, generator: inputs.fingerprint(profile), budget: self.output.budget() };
        Record {
            shards: vec![(plan, self.shard.unwrap_or(Shard::WHOLE))],
            time_limit: self.time.map(|time| time.as_secs_f64()),
            compiler_files: inputs.coverage.map_or_default(Coverage::files),
            ..Record::new("run", engines)
        }
    }

    /// The stored record, if the options that are given again fit it. A longer --time extends a timed run.
    fn resumed(&self, stored: Record, fresh: Record) -> Result<Record, String> {
        let ([(plan, shard)], "run") = (&stored.shards[..], stored.command.as_str()) else {
            return Err(format!("these are the results of `{}`, which cannot be resumed", stored.command));
        };
        let given = &fresh.shards[0].0;
        let clashes = [
            (stored.target != fresh.target, format!("tested {}", stored.target)),
            (!stored.tested_the_same_as(&fresh), "tested another command of that name".to_owned()),
            (self.seed.is_some_and(|seed| seed != plan.seed), format!("had --seed {}", plan.seed)),
            (self.programs.is_some() && self.programs != plan.programs, "had another --programs".to_owned()),
            (self.shard.is_some_and(|given| given != *shard), format!("was shard {shard}")),
            (given.budget.is_none() && plan.budget.is_some(), "reduced its findings".to_owned()),
            (
                given.generator != plan.generator,
                "had another --corpus, --start-from or --coverage, or another version of hakofuzz".to_owned(),
            ),
        ];
        if let Some((_, clash)) = clashes.into_iter().find(|&(clashes, _)| clashes) {
            return Err(format!("cannot resume this run, which {clash}"));
        }
        if stored.time_limit.is_some() && fresh.time_limit > stored.time_limit {
            return Ok(Record { finished: false, time_limit: fresh.time_limit, ..stored });
        }
        Ok(stored)
    }

    /// For a timed run in a default folder, the latest earlier timed run in the same configurations.
    fn latest_like(&self, record: &Record, store: &Store) -> Option<Record> {
        if record.time_limit.is_none() || self.output.out.is_some() {
            return None;
        }
        let others = Store::defaults("run").into_iter().filter(|(_, dir)| dir != store.dir());
        let reduces = |record: &Record| record.shards.first().map(|(plan, _)| plan.budget.is_some());
        others.filter_map(|(_, dir)| Record::read(&dir).ok()).find(|earlier| {
            earlier.finished
                && earlier.time_limit.is_some()
                && earlier.configurations() == record.configurations()
                && reduces(earlier) == reduces(record)
        })
    }
}

/// Goes on with a record, saving it as it grows. Says whether it was told to stop.
fn fuzz(campaign: &Campaign, record: &mut Record, store: &mut Store) -> bool {
    let (mut saved, mut known) = (Instant::now(), record.progress.settled.findings.len());
    let progress = record.progress.clone();
    let checkpoint = |progress: &Progress| {
        let interval = (campaign.start.elapsed() / 100).clamp(BETWEEN_CHECKPOINTS.0, BETWEEN_CHECKPOINTS.1);
        if saved.elapsed() >= interval || progress.settled.findings.len() > known {
            (record.progress, record.seconds) = (progress.clone(), campaign.start.elapsed().as_secs_f64());
            store.checkpoint(record)?;
            (saved, known) = (Instant::now(), progress.settled.findings.len());
        }
        Ok(())
    };
    let ended = campaign.resume(progress, checkpoint);
    take_in(ended, campaign, record)
}
