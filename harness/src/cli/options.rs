//! The options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hakofuzz::cache::Cache;
use hakofuzz::campaign::Campaign;
use hakofuzz::input::{self, BadInput};
use hakofuzz::sources::{Resolver, Seeds, Source};
use hakofuzz::store::Store;
use hakofuzz_engines::catch_panic;
use hakofuzz_generate::{Profile, Seed};
use hakofuzz_lowering::faults::{FAULTS, Fault};
use hakofuzz_lowering::{Allocator, Analysis, Lowered, Lowerer};
use hakofuzz_triage::DEFAULT_BUDGET;

use super::console::say;

#[derive(Debug, clap::Args)]
pub struct FaultOption {
    /// Put a historical bug back into the built-in lowerings; `hakofuzz faults` lists them
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(FAULTS.iter().map(|fault| fault.name)).try_map(|name| Fault::named(&name).ok_or("unknown")))]
    pub fault: Option<&'static Fault>,
}

#[derive(Debug, clap::Args)]
pub struct Jobs {
    /// Work on this many programs at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// The number of jobs, or 0 for as many as there are cores.
    pub fn count(&self) -> usize {
        self.jobs.map_or(0, usize::from)
    }
}

/// A time such as `90s` or `8h`, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = text
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(text))
        .map_err(|error| error.to_string())?;
    let in_range = !time.is_zero() && time.as_secs() <= 366 * 24 * 3600;
    in_range.then_some(time).ok_or_else(|| "expected more than 0 seconds and at most a year".to_owned())
}

#[derive(Debug, clap::Args)]
pub struct Budget {
    /// Test at most this many candidates in each reduction
    #[arg(long, value_name = "RUNS", default_value_t = DEFAULT_BUDGET)]
    pub budget: usize,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Results")]
pub struct OutputOptions {
    /// Write the results to this folder [default: a new one under reports/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    pub json: bool,
    /// Keep failing programs as they are; findings are then grouped more coarsely
    #[arg(long)]
    no_reduce: bool,
    #[command(flatten)]
    budget: Budget,
}

impl OutputOptions {
    pub fn budget(&self) -> Option<usize> {
        if self.no_reduce { None } else { Some(self.budget.budget) }
    }

    /// Takes the folder that was named, or makes sure that a default one can be made, before any work is done.
    pub fn claim(&self, command: &str) -> Result<Option<Store>, BadInput> {
        match &self.out {
            Some(dir) => Store::create(Some(dir), command).map(Some),
            None => Store::check_default().map(|()| None),
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct CacheOptions {
    /// Keep what is learnt in this folder [default: hakofuzz/ in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl CacheOptions {
    pub fn open(&self) -> Result<Cache, BadInput> {
        match &self.cache {
            Some(dir) => Cache::at(dir),
            None if self.no_cache => Ok(Cache::default()),
            None => Ok(Cache::of_user()),
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct RootOption {
    /// The folder whose hako.toml resolves `using` [default: the nearest above each file]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl RootOption {
    pub fn resolver(&self) -> Result<Resolver, BadInput> {
        self.root.as_deref().map_or_else(|| Ok(Resolver::default()), Resolver::rooted_at)
    }

    /// Reads one file with its imports.
    pub fn read(&self, path: &Path) -> Result<Source, BadInput> {
        Source::read(path, &self.resolver()?)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct FileOptions {
    #[command(flatten)]
    pub root: RootOption,
    /// Also run files that may reach files, the network or processes, or that hakofuzz cannot parse
    #[arg(long)]
    pub allow_outside: bool,
}

#[derive(Debug, clap::Args)]
pub struct CorpusOption {
    /// Also mutate and splice the .hako programs in this folder, and the methods of its other files; repeat it for several
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    #[command(flatten)]
    root: RootOption,
}

impl CorpusOption {
    /// The whole programs that can be mutated, and then those made from methods. A message counts them.
    pub fn seeds(&self) -> Result<Vec<Seed>> {
        let (files, errors) = input::hako_files(&self.corpus);
        if let Some((_, error)) = errors.into_iter().next() {
            return Err(error.into());
        }
        let resolver = self.root.resolver()?;
        let Some(first) = self.corpus.first() else { return Ok(Vec::new()) };
        let Seeds { mut programs, methods, unused_files } = Seeds::read(&files, &resolver, &Campaign::pool(0)?);
        if programs.is_empty() && methods.is_empty() {
            let cause = "there is no program here that is inside the subset and ends normally, and no such method with a loop or an `if`";
            return Err(BadInput::at(first, cause).into());
        }
        say(format_args!("corpus seeds: {} from whole files, {} from methods", programs.len(), methods.len()));
        if unused_files > 0 {
            say(format_args!(
                "{unused_files} of {} corpus files are not used: they are outside the subset, may reach outside themselves, have over {} statements, or do not end soon and normally, and they have no small method with a loop or an `if` that can be run",
                files.len(),
                Seed::MAX_STATEMENTS
            ));
        }
        programs.extend(methods);
        Ok(programs)
    }

    /// Those of the `seeds` that a profile uses. The others are counted in a message.
    pub fn for_profile(&self, mut seeds: Vec<Seed>, profile: Profile) -> Result<Vec<Seed>, BadInput> {
        let all = seeds.len();
        seeds.retain(|seed| profile != Profile::Broad || seed.is_core());
        if seeds.is_empty() && all > 0 {
            let cause = "there is no program here that is inside the subset of the built-in lowerings";
            return Err(BadInput::at(&self.corpus[0], cause));
        }
        if seeds.len() < all {
            let left = all - seeds.len();
            say(format_args!(
                "{left} of {all} corpus seeds are not used: they are outside the subset of the built-in lowerings"
            ));
        }
        Ok(seeds)
    }
}

#[derive(Debug, clap::Args)]
pub struct LoweringOptions {
    /// The lowering
    #[arg(long = "with", value_name = "LOWERING", default_value = "join-space")]
    #[arg(value_parser = PossibleValuesParser::new(["legacy", "join-space"]).try_map(|name| name.parse::<Allocator>()))]
    allocator: Allocator,
    #[command(flatten)]
    fault: FaultOption,
}

impl LoweringOptions {
    pub fn lower(&self, path: &Path, program: &hakofuzz_lang::Program) -> Result<Lowered> {
        let mut lowerer = Lowerer::new(self.allocator, self.fault.fault);
        let lowered = catch_panic(|| lowerer.lower(program, &Analysis::of(program)));
        lowered.map_err(|panic| anyhow::anyhow!("the lowering {panic}"))?.map_err(|full| BadInput::at(path, full))?;
        Ok(lowerer.into_lowered())
    }
}
