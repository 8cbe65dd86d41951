//! `results.json`: everything about a run, from which it can be resumed, merged and reported.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Changes, Progress, Shard};
use crate::input::{self, BadInput};
use crate::target::Target;
use crate::triage::Explanation;
use crate::{FORMAT, Results, interrupt};

/// What decides the programs of a `run`, and how they are triaged.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Plan {
    /// The seed.
    pub seed: u64,
    /// The number of programs in all shards together, if there is one.
    pub programs: Option<u64>,
    /// A hash of the generator's first programs, which changes with the generator and with `--corpus`.
    pub generator: String,
    /// The budget of each reduction, or none for no reduction.
    pub budget: Option<usize>,
}

/// The stored state of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The format version.
    pub format: u32,
    /// The command that made it.
    pub command: String,
    /// What was tested.
    pub target: String,
    /// For generated programs, each plan with the shard of it that was run. A merged record has several.
    pub shards: Vec<(Plan, Shard)>,
    /// The time limit in seconds, if there is one.
    pub time_limit: Option<f64>,
    /// The time spent, in seconds. For a merged record, that of the longest part.
    pub seconds: f64,
    /// Whether it ran to its end, and was not interrupted or killed.
    pub finished: bool,
    /// The results.
    pub progress: Progress,
    /// The account of each finding, by id.
    pub explanations: BTreeMap<String, Explanation>,
    /// How the findings differ from those of an earlier run.
    pub changes: Option<Changes>,
    /// Remarks for the reader, such as what a gate saw fixed.
    pub notes: Vec<String>,
}

impl Record {
    /// The name of the file in a results folder.
    pub const FILE: &str = "results.json";

    /// The record of a run that has yet to start.
    pub fn new(command: &str, target: &dyn Target) -> Self {
        let (shards, time_limit, seconds, finished, progress, explanations, changes, notes) = Default::default();
        let (command, target) = (command.to_owned(), target.describe());
        Self {
            format: FORMAT,
            command,
            target,
            shards,
            time_limit,
            seconds,
            finished,
            progress,
            explanations,
            changes,
            notes,
        }
    }

    /// Reads the record of a results folder.
    pub fn read(dir: &Path) -> Result<Self, BadInput> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let path = if dir.is_file() { dir.to_owned() } else { dir.join(Self::FILE) };
        let text = input::read_text(&path, input::MAX_JSON)?;
        let bad = |error| BadInput::at(&path, format_args!("not a results file: {error}"));
        let record = serde_json::from_str::<Self>(&text);
        let format = record
            .as_ref()
            .map_or_else(|_| serde_json::from_str::<Head>(&text).map(|head| head.format), |record| Ok(record.format));
        crate::check_format(&path, format.map_err(bad)?)?;
        let record = record.map_err(bad)?;
        // Ids become names of folders.
        let is_plain = |id: &&String| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        match record
            .progress
            .settled
            .findings
            .keys()
            .chain(record.progress.rest.findings.keys())
            .find(|id| !is_plain(id))
        {
            Some(id) => Err(BadInput::at(&path, format_args!("{id:?} is not a finding id"))),
            None => Ok(record),
        }
    }

    /// All results.
    pub fn results(&self) -> Results {
        self.progress.total()
    }

    /// Explains the findings whose smallest program has no account yet. An interruption leaves the rest without.
    pub fn explain(&mut self, target: &dyn Target, thorough: bool) -> Result<()> {
        let results = self.results();
        self.explanations.retain(|id, known| {
            results.findings.get(id).is_some_and(|finding| finding.exemplar.source == known.source)
        });
        let open = results.findings.par_iter().filter(|(id, _)| !self.explanations.contains_key(*id));
        let explained = open.map(|(id, finding)| {
            let explanation =
                interrupt::absorb(Explanation::of(&mut *target.session()?, &finding.exemplar.source, thorough))?;
            Ok(explanation.map(|explanation| (id.clone(), explanation)))
        });
        let explained = explained.collect::<Result<Vec<_>>>()?;
        self.explanations.extend(explained.into_iter().flatten());
        Ok(())
    }

    /// The sum of the records in several folders, and the shards that it lacks.
    pub fn merge(dirs: &[PathBuf]) -> Result<(Self, Vec<String>), BadInput> {
        let mut merged: Option<Self> = None;
        let mut homes = BTreeMap::<(u64, Shard), &Path>::new();
        let (mut gaps, mut explanations, mut seen) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for dir in dirs {
            let mut record = Self::read(dir)?;
            for (plan, shard) in &record.shards {
                // Shards of different sizes, such as 1/2 and 1/4, overlap as well.
                let cut = seen.entry(plan.seed).or_insert((shard.siblings().count(), dir));
                let first =
                    homes.insert((plan.seed, *shard), dir).or((cut.0 != shard.siblings().count()).then_some(cut.1));
                if let Some(first) = first {
                    let overlap = format!(
                        "shard {shard} of seed {} is repeated: {} has programs of it too",
                        plan.seed,
                        first.display()
                    );
                    return Err(BadInput::at(dir, overlap));
                }
            }
            gaps.extend((!record.finished).then(|| format!("the run in {} did not finish", dir.display())));
            explanations.extend(
                std::mem::take(&mut record.explanations)
                    .into_iter()
                    .map(|(id, known)| ((id, known.source.clone()), known)),
            );
            match &mut merged {
                Some(merged) if merged.target != record.target => {
                    return Err(BadInput::at(
                        dir,
                        format_args!("this run tested {}, and the others {}", record.target, merged.target),
                    ));
                }
                Some(merged) => merged.add(record),
                None => merged = Some(record),
            }
        }
        let mut merged = merged.ok_or_else(|| BadInput("name at least one results folder".to_owned()))?;
        merged.shards.sort();
        for group in merged.shards.chunk_by(|a, b| a.0.seed == b.0.seed) {
            let (plan, shard) = &group[0];
            if group.iter().any(|(other, _)| other != plan) {
                return Err(BadInput(format!(
                    "the shards of seed {} were run with different options or versions",
                    plan.seed
                )));
            }
            let missing = shard.siblings().filter(|&sibling| !homes.contains_key(&(plan.seed, sibling)));
            gaps.extend(missing.map(|shard| format!("shard {shard} of seed {} is missing", plan.seed)));
        }
        let chosen = merged
            .results()
            .findings
            .into_iter()
            .filter_map(|(id, finding)| Some((id.clone(), explanations.remove(&(id, finding.exemplar.source))?)));
        (merged.explanations, merged.command) = (chosen.collect(), "report".to_owned());
        Ok((merged, gaps))
    }

    fn add(&mut self, other: Self) {
        self.shards.extend(other.shards);
        self.seconds = self.seconds.max(other.seconds);
        self.finished &= other.finished;
        self.progress.settled.add(other.progress.settled);
        self.progress.rest.add(other.progress.rest);
        self.notes.extend(other.notes);
        self.changes = self.changes.take().into_iter().chain(other.changes).reduce(Changes::merge);
    }
}
