//! `hakofuzz audit`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use hakofuzz::audit::{Audit, Baseline, KnownMethods};
use hakofuzz::campaign::Campaign;
use hakofuzz::files::check_writable_file;
use hakofuzz::input::{self, BadInput};
use hakofuzz::results::{Record, Skip};
use hakofuzz::sources::examples_in;
use hakofuzz_engines::{Engine, Hakorune, Mode, Settings, Stage, cpu_times};
use hakofuzz_oracles::gate::Waivers;

use super::conclude::conclude;
use super::console::{Exit, catch_signals, file_progress_bar, say};
use super::options::{CacheOptions, Jobs, OutputOptions, RootOption, duration};
use super::targets::{CoverageOption, modes, or_default_mode};

/// Find the methods of a code base that a Hakorune binary compiles wrongly
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz audit src/ --hakorune ./hakorune --mode default --mode planner-required\n  hakofuzz audit src/ --hakorune ./head --base ./base\n  hakofuzz audit src/ --hakorune ./hakorune --write-known methods.toml\n  hakofuzz audit src/ --hakorune ./hakorune --known methods.toml"
)]
pub struct Args {
    /// Files, and folders to search for .hako files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The Hakorune binary
    #[arg(long, value_name = "BIN")]
    hakorune: PathBuf,
    /// Run the binary in this mode; repeat it for several
    #[arg(long, value_name = "NAME", value_parser = modes())]
    mode: Vec<Mode>,
    #[command(flatten)]
    coverage: CoverageOption,
    #[command(flatten)]
    root: RootOption,
    /// Leave out this file or folder; repeat it for several
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    /// Fail only where the binary is worse than this one
    #[arg(long, value_name = "BIN", group = "baseline", conflicts_with_all = ["known", "write_known"])]
    base: Option<PathBuf>,
    /// Fail only where a method is worse than this known-methods file says
    #[arg(long, value_name = "FILE", group = "baseline", conflicts_with = "write_known")]
    known: Option<PathBuf>,
    /// Write the known-methods file
    #[arg(long, value_name = "FILE")]
    write_known: Option<PathBuf>,
    /// With --base or --known, let the binary refuse methods that it took before
    #[arg(long, requires = "baseline")]
    allow_refusals: bool,
    #[command(flatten)]
    cache: CacheOptions,
    /// Kill a run that takes longer than this, and a compilation that takes a fifth of it in CPU time
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    pub output: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let start = Instant::now();
        let (files, unsearched) = self.files()?;
        let (resolver, cache) = (self.root.resolver()?, self.cache.open()?);
        let mut known = self.known.as_deref().map(KnownMethods::read).transpose()?;
        if let Some(path) = &self.write_known {
            check_writable_file(path)?;
            // Only a file of this kind is overwritten.
            if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
                KnownMethods::read(path)?;
            }
        }
        let store = self.output.claim("audit")?;
        let settings = Settings { timeout: self.timeout, stop: catch_signals()? };
        let head = self.probe(&self.hakorune, &settings)?;
        let base = self.base.as_ref().map(|base| self.probe(base, &settings)).transpose()?.unwrap_or_default();
        let mut coverage = self.coverage.start(&self.mode, &settings)?;
        if let (Some(coverage), Some(base)) = (&mut coverage, &self.base) {
            coverage.compare_with(base, None)?;
        }
        let [head, base] =
            [&head, &base].map(|engines| engines.iter().map(|engine| engine as &dyn Engine).collect::<Vec<_>>());
        let audit = Audit {
            engines: head,
            files: &files,
            examples: &examples_in(&files, &Campaign::pool(self.jobs.count())?),
            resolver,
            cache,
            budget: self.output.budget(),
            timeout: self.timeout,
            jobs: self.jobs.count(),
            stop: settings.stop.clone(),
            bar: file_progress_bar(files.len()),
        };
        if let Some((known, path)) = known.as_ref().zip(self.known.as_deref()) {
            known.check_covers(path, &audit.modes())?;
        }

        let swept = audit.sweep()?;
        if !base.is_empty() && swept.is_complete() {
            let before =
                Audit { engines: base.clone(), bar: file_progress_bar(files.len()), ..audit.clone() }.sweep()?;
            known = Some(KnownMethods::of(&before.complete()?, &audit.modes()));
        }
        let to_write = self
            .write_known
            .as_ref()
            .filter(|_| swept.is_complete())
            .map(|path| (path, KnownMethods::of(&swept, &audit.modes())));
        let waivers = Waivers { refusals: self.allow_refusals, ..Waivers::default() };
        let baseline = known.as_ref().map_or_default(|known| Baseline::new(known, &base, waivers));
        let mut record = audit.record(swept, &baseline, coverage.as_ref())?;
        unsearched.into_iter().for_each(|skip| record.progress.settled.skip(skip));
        record.seconds = start.elapsed().as_secs_f64();
        if let Some(results) = &mut record.audit {
            let times = cpu_times();
            (results.own_cpu_seconds, results.compiler_cpu_seconds) =
                (times.own.as_secs_f64(), times.children.as_secs_f64());
        }

        let exit = conclude(&record, store, self.output.json, &settings.stop)?;
        let Some((path, known)) = to_write.filter(|_| record.audit.as_ref().is_some_and(|it| it.compared > 0)) else {
            return Ok(exit);
        };
        known.write(path)?;
        say(format_args!("wrote {}", path.display()));
        Ok(Exit::Clean)
    }

    /// The files to audit, and the places that could not be searched.
    fn files(&self) -> Result<(Vec<PathBuf>, Vec<Skip>), BadInput> {
        let excluded = self.exclude.iter().map(|path| path.canonicalize().map_err(|cause| BadInput::at(path, cause)));
        let excluded = excluded.collect::<Result<Vec<_>, _>>()?;
        let (mut files, unsearched) = input::hako_files(&self.paths);
        files.retain(|file| {
            !file.canonicalize().is_ok_and(|file| excluded.iter().any(|left_out| file.starts_with(left_out)))
        });
        files.retain(|file| !self.is_in_results(file));
        let mut unsearched = unsearched.into_iter();
        if files.is_empty() {
            return Err(unsearched
                .next()
                .map_or_else(|| BadInput::at(&self.paths[0], "there is no .hako file here"), |(_, error)| error));
        }
        Ok((files, unsearched.map(|(path, error)| Skip::unusable(&path.to_string_lossy(), error)).collect()))
    }

    /// Whether a file lies in a results folder of ours that was met on the way, and not asked for.
    fn is_in_results(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().take_while(|folder| !self.paths.iter().any(|path| path == folder));
        folders.any(|folder| folder.join(Record::FILE).is_file() && folder.join("report.html").is_file())
    }

    fn probe(&self, binary: &Path, settings: &Settings) -> Result<Vec<Hakorune>> {
        let engines = Hakorune::probe(binary, &or_default_mode(&self.mode), settings)?;
        if engines.iter().any(|engine| !engine.capabilities().stages.contains(Stage::Lowered)) {
            bail!("{} cannot write MIR, which an audit needs", binary.display());
        }
        Ok(engines)
    }
}
