//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hakofuzz_lowering::faults::{FAULTS, Fault};
use hakofuzz_lowering::{Allocator, Analysis, Lowered, Lowerer};

use super::say;
use crate::generate::Seed;
use crate::input::{self, BadInput};
use crate::reduce::DEFAULT_BUDGET;
use crate::target::hakorune::{Hakorune, Mode};
use crate::target::{AnyOf, BuiltIn, Config, Target};

/// The stack of each thread: ample for the nesting limit, even in an unoptimised build.
pub const STACK: usize = 8 << 20;
const MAX_JOBS: usize = 1024;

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
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    /// Starts the workers, and turns Ctrl-C into a request to stop.
    pub fn start(&self) -> Result<()> {
        let jobs = self.jobs.map_or(0, usize::from);
        if jobs > MAX_JOBS {
            return Err(BadInput(format!("--jobs is at most {MAX_JOBS}")).into());
        }
        rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(STACK)
            .build_global()
            .context("cannot start the workers")?;
        crate::interrupt::install()
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Target")]
pub struct TargetOptions {
    /// Test this Hakorune binary, in place of the built-in lowerings
    #[arg(long, value_name = "BIN", conflicts_with = "fault")]
    pub hakorune: Option<PathBuf>,
    /// Run the binary in this mode; repeat it for several
    #[arg(long, value_name = "NAME", requires = "hakorune")]
    mode: Vec<Mode>,
    /// Test a command that the configuration file names; repeat it for several
    #[arg(long, value_name = "NAME", conflicts_with = "fault")]
    target: Vec<String>,
    /// The configuration file, for --target
    #[arg(long, value_name = "FILE", default_value = "hakofuzz.toml")]
    config: PathBuf,
    /// Kill a process that takes longer than this
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    fault: FaultOption,
    #[command(flatten)]
    pub jobs: Jobs,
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

impl TargetOptions {
    /// Starts the workers, and gives the target once it has passed its probe.
    pub fn start(&self) -> Result<Box<dyn Target>> {
        self.jobs.start()?;
        let mut targets = self.hakorune.as_deref().map_or(Ok(Vec::new()), |binary| self.modes_of(binary))?;
        if !self.target.is_empty() {
            let config = Config::read(&self.config)?;
            for name in &self.target {
                targets.push(Box::new(config.target(name, self.timeout)?));
            }
        }
        Ok(if targets.is_empty() { Box::new(BuiltIn { fault: self.fault.fault }) } else { one_of(targets) })
    }

    /// Another binary, in the same modes.
    pub fn other_binary(&self, binary: &Path) -> Result<Box<dyn Target>> {
        self.modes_of(binary).map(one_of)
    }

    fn modes_of(&self, binary: &Path) -> Result<Vec<Box<dyn Target>>> {
        let modes = if self.mode.is_empty() { &[Mode::Default] } else { &self.mode[..] };
        modes
            .iter()
            .map(|&mode| Ok(Box::new(Hakorune::probe(binary, mode, self.timeout)?) as Box<dyn Target>))
            .collect()
    }
}

fn one_of(mut targets: Vec<Box<dyn Target>>) -> Box<dyn Target> {
    if targets.len() == 1 { targets.remove(0) } else { Box::new(AnyOf(targets)) }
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
        (!self.no_reduce).then_some(self.budget.budget)
    }
}

#[derive(Debug, clap::Args)]
pub struct CorpusOption {
    /// Also mutate and splice the .hako programs in this folder; repeat it for several
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
}

impl CorpusOption {
    /// The programs that can be mutated. The others are counted in a message.
    pub fn seeds(&self) -> Result<Vec<Seed>, BadInput> {
        let (files, errors) = input::hako_files(&self.corpus);
        if let Some(error) = errors.into_iter().next() {
            return Err(error);
        }
        let seeds: Vec<_> = files.iter().filter_map(|path| Seed::new(input::read_program(path).ok()?)).collect();
        if seeds.is_empty() && !self.corpus.is_empty() {
            return Err(BadInput::at(
                &self.corpus[0],
                "there is no program here that is inside the subset and ends normally",
            ));
        }
        if seeds.len() < files.len() {
            let (left, most) = (files.len() - seeds.len(), Seed::MAX_STATEMENTS);
            say(format_args!(
                "{left} of {} corpus files are not used: they are outside the subset, have over {most} statements, or do not end soon and normally",
                files.len()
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
        let lowered = crate::target::catch_panic(|| lowerer.lower(program, &Analysis::of(program)));
        lowered
            .map_err(|panic| anyhow::anyhow!("the lowering {}", panic.message))?
            .map_err(|full| BadInput::at(path, full))?;
        Ok(lowerer.into_lowered())
    }
}
