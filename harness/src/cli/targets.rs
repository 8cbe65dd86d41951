//! The options that choose the compilers under test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hakofuzz::campaign::{Campaign, Programs};
use hakofuzz::config::Config;
use hakofuzz::locate::Coverage;
use hakofuzz::sources::Resolver;
use hakofuzz_engines::{BuiltIn, Configuration, Engine, Hakorune, Mode, Native, Settings, Stop};
use hakofuzz_oracles::gate::Waivers;
use strum::VariantNames;

use super::console::{catch_signals, progress_bar};
use super::options::{FaultOption, FileOptions, Jobs, duration};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Target")]
pub struct TargetOptions {
    /// Test this Hakorune binary, in place of the built-in lowerings
    #[arg(long, value_name = "BIN", conflicts_with = "fault")]
    hakorune: Option<PathBuf>,
    /// Run the binary in this mode; repeat it for several
    #[arg(long, value_name = "NAME", requires = "hakorune", value_parser = modes())]
    mode: Vec<Mode>,
    /// Also run programs as executables; DIR holds ny-llvmc, libhako_llvmc_ffi.so and libnyash_kernel.a
    #[arg(long, value_name = "DIR", requires = "hakorune")]
    native: Option<PathBuf>,
    /// Test a command that the configuration file names; repeat it for several
    #[arg(long, value_name = "NAME", conflicts_with = "fault")]
    target: Vec<String>,
    /// The configuration file, for --target
    #[arg(long, value_name = "FILE", default_value = "hakofuzz.toml")]
    config: PathBuf,
    /// Kill a process that takes longer than this, and try it once more with four times as long
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    timeout: Duration,
    /// Let a program pass on its output where its MIR cannot be checked
    #[arg(long)]
    allow_unchecked_mir: bool,
    #[command(flatten)]
    fault: FaultOption,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn modes() -> impl TypedValueParser<Value = Mode> {
    let names = Mode::VARIANTS.iter().map(PossibleValue::new).chain([PossibleValue::new("json-round-trip").hide(true)]);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Mode>())
}

/// The compilers under test, once each has run a trivial program.
pub struct Targets {
    engines: Vec<Box<dyn Engine>>,
    pub settings: Settings,
    pub waivers: Waivers,
    pub jobs: usize,
    pub resolver: Resolver,
    pub allows_outside: bool,
    pub coverage: Option<Coverage>,
}

impl TargetOptions {
    /// Whether any compiler was chosen, as opposed to the default.
    pub fn names_a_target(&self) -> bool {
        self.is_external() || self.fault.fault.is_some()
    }

    /// Whether they are other than the built-in lowerings.
    pub fn is_external(&self) -> bool {
        self.hakorune.is_some() || !self.target.is_empty()
    }

    /// Turns Ctrl-C into a request to stop, and probes the compilers.
    pub fn start(&self) -> Result<Targets> {
        self.start_in(&[Mode::Default])
    }

    /// The options that add these configurations to the chosen ones. None if that takes a binary that is not known.
    pub fn options_to_add(&self, configurations: &[Configuration]) -> Option<Vec<String>> {
        let (of_a_binary, others): (Vec<_>, Vec<_>) =
            configurations.iter().partition(|one| one.target == Hakorune::NAME);
        let mut modes = of_a_binary.into_iter().map(Mode::of).collect::<Option<Vec<_>>>()?;
        if !modes.is_empty() {
            self.hakorune.as_ref()?;
            modes.extend(self.mode.is_empty().then_some(Mode::Default));
        }
        let modes = modes.into_iter().map(|mode| ["--mode".to_owned(), mode.to_string()]);
        Some(modes.chain(others.into_iter().map(|one| ["--target".to_owned(), one.target.clone()])).flatten().collect())
    }

    /// Starts them to hunt for bugs. A back end then has all of the time, unless modes of the VM are chosen too.
    pub fn start_to_hunt(&self) -> Result<Targets> {
        if self.native.is_some() { self.start_in(&[]) } else { self.start() }
    }

    /// Starts them with a binary in the `usual` modes unless the user chose others.
    pub fn start_in(&self, usual: &[Mode]) -> Result<Targets> {
        let modes = distinct(if self.mode.is_empty() { usual } else { &self.mode });
        let settings = Settings { timeout: self.timeout, stop: catch_signals()? };
        let config = if self.target.is_empty() { None } else { Some(Config::read(&self.config)?) };
        let mut engines = match &self.hakorune {
            Some(binary) => probe(binary, &modes, self.native.as_deref(), &settings)?,
            None => Vec::new(),
        };
        if let Some(config) = config {
            for name in distinct(&self.target) {
                engines.push(Box::new(config.engine(&name, &settings)?));
            }
        }
        if engines.is_empty() {
            engines.push(Box::new(BuiltIn { fault: self.fault.fault }));
        }
        let waivers = Waivers { unchecked_mir: self.allow_unchecked_mir, ..Waivers::default() };
        Ok(Targets {
            engines,
            settings,
            waivers,
            jobs: self.jobs.count(),
            resolver: Resolver::default(),
            allows_outside: false,
            coverage: None,
        })
    }

    /// The same, for programs that are read from files.
    pub fn start_for(&self, files: &FileOptions) -> Result<Targets> {
        let resolver = files.root.resolver()?;
        Ok(Targets { resolver, allows_outside: files.allow_outside, ..self.start()? })
    }

    /// Some `targets` with their instrumented build, if one was named.
    pub fn with_coverage(&self, targets: Targets, option: &CoverageOption) -> Result<Targets> {
        Ok(Targets { coverage: option.start(&self.mode, &targets.settings)?, ..targets })
    }

    /// The folder of the back end, if one was chosen.
    pub fn native(&self) -> Option<&Path> {
        self.native.as_deref()
    }

    /// Another Hakorune binary, with its back end if it has one, in the modes that were chosen.
    pub fn in_each_mode(
        &self,
        binary: &Path,
        native: Option<&Path>,
        settings: &Settings,
    ) -> Result<Vec<Box<dyn Engine>>> {
        probe(binary, &or_default_mode(&self.mode), native, settings)
    }
}

fn probe(binary: &Path, modes: &[Mode], native: Option<&Path>, settings: &Settings) -> Result<Vec<Box<dyn Engine>>> {
    let vms = Hakorune::probe(binary, modes, settings)?.into_iter().map(|engine| Box::new(engine) as _);
    let native = native.map(|folder| Native::probe(binary, folder, settings)).transpose()?;
    Ok(vms.chain(native.map(|engine| Box::new(engine) as _)).collect())
}

/// The modes that were chosen, each once, or else the default one.
pub fn or_default_mode(modes: &[Mode]) -> Vec<Mode> {
    if modes.is_empty() { vec![Mode::Default] } else { distinct(modes) }
}

fn distinct<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|&(position, item)| !items[..position].contains(item));
    firsts.map(|(_, item)| item.clone()).collect()
}

impl Targets {
    pub fn engines(&self) -> Vec<&dyn Engine> {
        self.engines.iter().map(Box::as_ref).collect()
    }

    pub fn stop(&self) -> &Stop {
        &self.settings.stop
    }

    /// A campaign of them all, with a progress bar.
    pub fn campaign<'a>(&'a self, programs: Programs<'a>, budget: Option<usize>) -> Campaign<'a> {
        let mut campaign = Campaign::new(&*self.engines[0], programs);
        campaign.engines = self.engines();
        campaign.waivers = self.waivers;
        campaign.resolver = self.resolver.clone();
        campaign.allows_outside = self.allows_outside;
        campaign.coverage = self.coverage.as_ref();
        campaign.budget = budget;
        campaign.jobs = self.jobs;
        campaign.stop = self.stop().clone();
        campaign.bar = progress_bar(campaign.size());
        campaign
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Target")]
pub struct CoverageOption {
    /// The same compiler, built with `-C instrument-coverage`, which tells what code of it runs
    #[arg(long, value_name = "BIN", requires = "hakorune")]
    coverage: Option<PathBuf>,
}

impl CoverageOption {
    /// That compiler in these modes, or else in the default one, once it has been seen to count.
    pub fn start(&self, modes: &[Mode], settings: &Settings) -> Result<Option<Coverage>> {
        self.coverage.as_ref().map(|binary| Coverage::start(binary, &or_default_mode(modes), settings)).transpose()
    }
}
