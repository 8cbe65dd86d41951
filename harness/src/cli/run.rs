//! `hakofuzz run`

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::Exit;
use super::conclude::{conclude, progress_bar};
use super::options::{CorpusOption, OutputOptions, TargetOptions, duration};
use crate::campaign::{Campaign, Changes, Plan, Programs, Record, Shard, Store};
use crate::generate::{Generator, Profile, Seed};
use crate::input::BadInput;
use crate::target::Target;
use crate::{Case, interrupt};

/// Progress is saved this often, and as soon as there is a new finding.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

/// Generate programs, judge them, and reduce and group what fails
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz run --programs 1000000\n  hakofuzz run --hakorune ./hakorune --time 8h --shard 2/4 --out night/2\n  hakofuzz run --hakorune ./hakorune --resume --out night/2"
)]
pub struct Args {
    /// The seed [default: 0, or today's date as YYYYMMDD with --time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many programs, in all shards together [default: 20000, or 500 for a binary]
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
    #[command(flatten)]
    corpus: CorpusOption,
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

fn today() -> u64 {
    let date: String =
        humantime::format_rfc3339(SystemTime::now()).to_string().chars().filter(char::is_ascii_digit).take(8).collect();
    date.parse().unwrap_or_default()
}

/// A hash of what the generator makes, so that runs of different versions or corpora are not mixed.
fn fingerprint(profile: Profile, corpus: &[Seed]) -> String {
    let (mut generator, mut case, mut hash) =
        (Generator::new(profile), Case::default(), xxhash_rust::xxh3::Xxh3::new());
    corpus.iter().for_each(|seed| hash.update(seed.program().to_string().as_bytes()));
    for index in 0..50 {
        generator.seeded(0, index, 0, &[], &mut case);
        hash.update(case.source().as_bytes());
    }
    format!("{:016x}", hash.digest())
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let corpus = self.corpus.seeds()?;
        let named_previous = self.previous.as_deref().map(Record::read).transpose()?;
        let target = self.target.start()?;
        let (mut store, stored) = self.open()?;
        let mut record = self.plan(&*target, &corpus, stored).map_err(|cause| BadInput::at(store.dir(), cause))?;
        let (plan, shard) = record.shards[0].clone();
        store.checkpoint(&record)?;

        let mut campaign =
            Campaign::new(&*target, Programs::Generated { seed: plan.seed, count: plan.programs, corpus: &corpus });
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        campaign.start = campaign.start.checked_sub(seconds(record.seconds)).unwrap_or(campaign.start);
        campaign.deadline = record.time_limit.and_then(|limit| campaign.start.checked_add(seconds(limit)));
        (campaign.shard, campaign.budget) = (shard, plan.budget);
        campaign.bar = progress_bar(campaign.len());
        if !record.finished {
            let (mut saved, mut known) = (Instant::now(), record.results().findings.len());
            let progress = campaign.resume(record.progress.clone(), |progress| {
                if saved.elapsed() >= CHECKPOINT_EVERY || progress.settled.findings.len() > known {
                    (record.progress, record.seconds) = (progress.clone(), campaign.start.elapsed().as_secs_f64());
                    store.checkpoint(&record)?;
                    (saved, known) = (Instant::now(), progress.settled.findings.len());
                }
                Ok(())
            });
            campaign.bar.finish_and_clear();
            record.progress = progress?;
            let finished = !interrupt::acknowledge();
            record.explain(&*target, plan.budget.is_some())?;
            if let Some(previous) = named_previous.or_else(|| self.latest_like(&record, &store)) {
                record.changes = interrupt::absorb(Changes::since(&previous, &record.results(), &*target))?;
            }
            (record.seconds, record.finished) = (campaign.start.elapsed().as_secs_f64(), finished);
        }
        campaign.bar.finish_and_clear();
        conclude(&record, Some(store), self.output.json)
    }

    /// The results folder, and the record to resume if there is one.
    fn open(&self) -> Result<(Store, Option<Record>)> {
        let latest = || Store::defaults("run").into_iter().next().map(|(_, dir)| dir).filter(|_| self.resume);
        let dir = self.output.out.clone().or_else(latest);
        match dir.as_deref() {
            Some(dir) if self.resume && dir.join(Record::FILE).exists() => {
                Ok((Store::open(dir)?, Some(Record::read(dir)?)))
            }
            dir => Ok((Store::create(dir, "run")?, None)),
        }
    }

    /// The record to start from. A resumed run takes the options that are not given again from the stored one.
    fn plan(&self, target: &dyn Target, corpus: &[Seed], stored: Option<Record>) -> Result<Record, String> {
        let (generator, budget) = (fingerprint(target.profile(), corpus), self.output.budget());
        let time_limit = self.time.map(|time| time.as_secs_f64());
        let Some(stored) = stored else {
            let short = if target.profile() == Profile::Broad { 20_000 } else { 500 };
            let seed = self.seed.unwrap_or_else(|| if self.time.is_some() { today() } else { 0 });
            let plan =
                Plan { seed, programs: self.programs.or(self.time.is_none().then_some(short)), generator, budget };
            return Ok(Record {
                shards: vec![(plan, self.shard.unwrap_or(Shard::WHOLE))],
                time_limit,
                ..Record::new("run", target)
            });
        };
        let ([(plan, shard)], "run") = (&stored.shards[..], stored.command.as_str()) else {
            return Err(format!("these are the results of `{}`, which cannot be resumed", stored.command));
        };
        let clashes = [
            (stored.target != target.describe(), format!("tested {}", stored.target)),
            (self.seed.is_some_and(|seed| seed != plan.seed), format!("had --seed {}", plan.seed)),
            (self.programs.is_some() && self.programs != plan.programs, "had another --programs".to_owned()),
            (self.shard.is_some_and(|given| given != *shard), format!("was shard {shard}")),
            (budget.is_none() && plan.budget.is_some(), "reduced its findings".to_owned()),
            (generator != plan.generator, "had another --corpus, or another version of hakofuzz".to_owned()),
        ];
        if let Some((_, clash)) = clashes.into_iter().find(|&(clashes, _)| clashes) {
            return Err(format!("cannot resume this run, which {clash}"));
        }
        let longer = time_limit.is_some_and(|limit| stored.time_limit.is_some_and(|old| limit > old));
        Ok(Record { finished: stored.finished && !longer, time_limit: time_limit.or(stored.time_limit), ..stored })
    }

    /// For a timed run in a default folder, the latest earlier timed run on the same kind of target.
    fn latest_like(&self, record: &Record, store: &Store) -> Option<Record> {
        record.time_limit.filter(|_| self.output.out.is_none())?;
        // The binary changes from night to night, and its hash stands in parentheses.
        let kind = |record: &Record| {
            record.target.split(['(', ',']).filter(|part| !part.starts_with("binary")).collect::<String>()
        };
        let earlier = Store::defaults("run")
            .into_iter()
            .filter(|(_, dir)| dir != store.dir())
            .filter_map(|(_, dir)| Record::read(&dir).ok());
        let reduces = |record: &Record| record.shards.first().map(|(plan, _)| plan.budget.is_some());
        earlier.into_iter().find(|earlier| {
            earlier.finished
                && earlier.time_limit.is_some()
                && kind(earlier) == kind(record)
                && reduces(earlier) == reduces(record)
        })
    }
}
