//! What a campaign is to do.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hakofuzz_engines::{Engine, Halt, Mode, Stop};
use hakofuzz_generate::Profile;
use hakofuzz_judge::{Judge, Subject};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::Waivers;
use hakofuzz_triage::{DEFAULT_BUDGET, Effort, Memo};
use indicatif::ProgressBar;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::baseline::Baseline;
use super::programs::Programs;
use super::schedule::Schedule;
use crate::locate::Coverage;
use crate::results::Shard;
use crate::sources::{Admission, Resolver};

/// How long after the deadline the failures that have been seen are still reduced.
const GRACE: Duration = Duration::from_secs(3);

/// When a campaign has seen enough failures to end early. It ends at the same program for any number of jobs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enough {
    /// It judges all programs.
    Never,
    /// At the first.
    One,
    /// After a few, not counting the user's own files.
    Several,
}

impl Enough {
    /// Each takes a second or so to reduce.
    const SEVERAL: u64 = 6;

    /// Whether a failing program counts towards it.
    pub(super) fn counts(self, case: &Case) -> bool {
        self == Self::One || case.file.is_none()
    }

    pub(super) fn is_reached_by(self, failures: u64) -> bool {
        match self {
            Self::Never => false,
            Self::One => failures >= 1,
            Self::Several => failures >= Self::SEVERAL,
        }
    }
}

/// Engines, their programs, and how to work through them.
pub struct Campaign<'a> {
    /// The compilers under test, one for each configuration. A program counts for the first in which it fails.
    pub engines: Vec<&'a dyn Engine>,
    /// Their instrumented build, with which findings are located in its source.
    pub coverage: Option<&'a Coverage>,
    /// The programs.
    pub programs: Programs<'a>,
    /// What the engines are held to.
    pub baseline: Baseline<'a>,
    /// What is let pass.
    pub waivers: Waivers,
    /// When to end early.
    pub enough: Enough,
    /// Finds what files import.
    pub resolver: Resolver,
    /// Whether a program is run that may reach files, the network, processes or plugins.
    pub allows_outside: bool,
    /// The share of the programs to take.
    pub shard: Shard,
    /// The most candidates that a reduction may test, or none for no reduction.
    pub budget: Option<usize>,
    /// How many programs are worked on at once; 0 for the number of cores.
    pub jobs: usize,
    /// When the campaign began, counting the time before it was resumed.
    pub start: Instant,
    /// When to stop, even in the middle of a block.
    pub deadline: Option<Instant>,
    /// A request to stop now.
    pub stop: Stop,
    /// Counts the programs that have been judged.
    pub bar: ProgressBar,
    /// Whether other bugs that reductions come upon become findings.
    pub(crate) follows_other_bugs: bool,
    /// Whether its programs are made of the user's own methods, though they are in no file.
    pub(crate) stands_for_own_code: bool,
    /// Campaigns on the same engines may share it.
    pub(crate) memo: Arc<Memo>,
}

/// The mix of generated programs that suits an engine.
pub fn profile_for(engine: &dyn Engine) -> Profile {
    match engine.capabilities() {
        able if able.is_native() => Profile::Native,
        able if able.is_external() => Profile::Hakorune,
        _ => Profile::Broad,
    }
}

/// The same for several engines, of which a back end is the choosiest.
pub fn profile_of(engines: &[&dyn Engine]) -> Profile {
    let native = engines.iter().find(|engine| engine.capabilities().is_native());
    profile_for(*native.unwrap_or(&engines[0]))
}

impl<'a> Campaign<'a> {
    /// The stack of each thread: ample for the nesting limit, even in an unoptimised build.
    pub const STACK: usize = 8 << 20;

    /// A campaign of one engine over all of the programs, with reduction and no deadline.
    pub fn new(engine: &'a dyn Engine, programs: Programs<'a>) -> Self {
        Self {
            engines: vec![engine],
            coverage: None,
            programs,
            baseline: Baseline::Nothing,
            waivers: Waivers::default(),
            enough: Enough::Never,
            resolver: Resolver::default(),
            allows_outside: false,
            shard: Shard::WHOLE,
            budget: Some(DEFAULT_BUDGET),
            jobs: 0,
            start: Instant::now(),
            deadline: None,
            stop: Stop::default(),
            bar: ProgressBar::hidden(),
            follows_other_bugs: true,
            stands_for_own_code: false,
            memo: Arc::default(),
        }
    }

    /// Threads for this many jobs, which end when the pool is dropped.
    pub fn pool(jobs: usize) -> Result<ThreadPool> {
        ThreadPoolBuilder::new().num_threads(jobs).stack_size(Self::STACK).build().context("cannot start the workers")
    }

    /// The mix of its generated programs.
    pub fn profile(&self) -> Profile {
        profile_of(&self.engines)
    }

    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.programs, self.profile(), self.shard)
    }

    /// How many programs this shard has, if there is an end to them.
    pub fn size(&self) -> Option<u64> {
        if let Programs::Generated { count: None | Some(10_000_000_000..), .. } = self.programs {
            return None;
        }
        let schedule = self.schedule();
        let blocks = (0..).map(|turn| schedule.programs(turn));
        Some(blocks.take_while(|range| !range.is_empty()).map(|range| range.end - range.start).sum())
    }

    /// Its first compiler in those of these modes that it does not test, and in which that can run a program at all.
    pub(crate) fn in_other_modes(&self, modes: &[Mode]) -> Result<Vec<Box<dyn Engine>>, Halt> {
        let is_tested = |mode| self.engines.iter().any(|engine| Mode::of(&engine.configuration()) == Some(mode));
        let others = modes.iter().filter(|&&mode| !is_tested(mode));
        others.filter_map(|&mode| self.engines[0].in_mode(mode).transpose()).collect()
    }

    /// What decides which of its files and texts are judged.
    pub(super) fn admission(&self) -> Admission {
        let has_base = matches!(self.baseline, Baseline::Engines(_));
        Admission { has_base, ..Admission::of(&self.engines, self.allows_outside) }
    }

    /// One worker's sessions of every engine.
    pub(super) fn subjects(&self) -> Result<Vec<Subject<'a>>, Halt> {
        let subjects = self.engines.iter().enumerate().map(|(position, &engine)| {
            let base = match self.baseline {
                Baseline::Engines(bases) => Some(Judge::new(bases.engines[position])?),
                Baseline::Nothing | Baseline::Recording | Baseline::Recorded(_) => None,
            };
            Ok(Subject { head: Judge::new(engine)?, base, waivers: self.waivers })
        });
        subjects.collect()
    }

    /// The bounds on the triage of one failure. Generated programs fail by the thousand, so each is repeated less.
    pub(crate) fn effort(&self) -> Effort<'_> {
        let repeats = match (self.programs, self.budget) {
            (Programs::Generated { .. }, None) => 1,
            (Programs::Generated { .. }, Some(_)) => 3,
            (Programs::Files(_), _) => 8,
            (Programs::Listed(_), _) => 4,
        };
        let deadline = self.deadline.map(|deadline| deadline + GRACE);
        Effort { budget: self.budget, repeats, deadline, stop: &self.stop, memo: &self.memo }
    }
}
