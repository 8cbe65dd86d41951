//! `results.json`: everything about a run, from which it can be resumed, merged and reported.

use std::collections::BTreeMap;
use std::path::Path;

use hakofuzz_engines::{Configuration, Engine};
use hakofuzz_triage::Explanation;
use serde::{Deserialize, Serialize};

use super::audit::AuditResults;
use super::changes::{Changes, Earlier};
use super::gating::Gating;
use super::progress::Progress;
use super::reach::CompilerFile;
use super::shard::Shard;
use super::totals::Results;
use crate::format::{self, FORMAT, Versioned};
use crate::input::{self, BadInput};

/// What decides the programs of a `run`, and how they are triaged.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Plan {
    /// The seed.
    pub seed: u64,
    /// The number of programs in all shards together, if there is one.
    pub programs: Option<u64>,
    /// A hash of the generator's first programs and of all that steers it: `--corpus`, `--start-from` and `--coverage`.
    pub generator: String,
    /// The budget of each reduction, or none for no reduction.
    pub budget: Option<usize>,
}

/// One engine of a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tested {
    /// Its name and mode.
    pub configuration: Configuration,
    /// What tells its build from others, where the run's `target` does not.
    pub fingerprint: Option<String>,
}

/// What a run amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Everything was judged, and nothing fails.
    Clean,
    /// Something fails.
    Findings,
    /// Nothing fails, and some files could not be used.
    BadInput,
    /// The harness could not do its job.
    Unable,
}

/// The stored state of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The format version.
    pub format: u32,
    /// The command that made it.
    pub command: String,
    /// What was tested, in words.
    pub target: String,
    /// The same, engine by engine.
    #[serde(default)]
    pub engines: Vec<Tested>,
    /// For generated programs, each plan with the shard of it that was run. A merged record has several.
    pub shards: Vec<(Plan, Shard)>,
    /// The time limit in seconds, if there is one.
    pub time_limit: Option<f64>,
    /// The time spent, in seconds. For a merged record, that of the longest part.
    pub seconds: f64,
    /// Whether it ran to its end, and was not interrupted or killed.
    pub finished: bool,
    /// Whether it is one of more shards than its run has work for. The others then have all of the programs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_spare_shard: bool,
    /// The results.
    pub progress: Progress,
    /// The account of each finding, by id.
    pub explanations: BTreeMap<String, Explanation>,
    /// How the findings differ from those of an earlier run.
    pub changes: Option<Changes>,
    /// Remarks for the reader, such as what a gate saw fixed.
    pub notes: Vec<String>,
    /// With an instrumented build, which findings have no suspects and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlocated: Vec<String>,
    /// The files of the instrumented build that steered a run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compiler_files: Vec<CompilerFile>,
    /// What kept the harness from doing its job.
    #[serde(default)]
    pub errors: Vec<String>,
    /// For a merged record, a mark of each `check` or `gate` that is in it.
    #[serde(default)]
    pub parts: Vec<String>,
    /// For a gate, what it says beyond its findings.
    #[serde(default, skip_serializing_if = "Gating::is_empty")]
    pub gating: Gating,
    /// For an audit, what it says of the methods. The findings are then those of its reproducers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditResults>,
}

impl Record {
    /// The name of the file in a results folder.
    pub const FILE: &str = "results.json";

    /// The record of a run that has yet to start.
    pub fn new(command: &str, engines: &[&dyn Engine]) -> Self {
        let tested = engines.iter().map(|engine| Tested {
            configuration: engine.configuration(),
            fingerprint: engine.fingerprint().map(|hash| format!("{hash:016x}")),
        });
        let target = Self::describe(engines);
        Self { format: FORMAT, command: command.to_owned(), target, engines: tested.collect(), ..Self::default() }
    }

    /// Some engines in words.
    pub fn describe(engines: &[&dyn Engine]) -> String {
        engines.iter().map(|engine| engine.describe()).collect::<Vec<_>>().join("; ")
    }

    /// Reads the record of a results folder.
    pub fn read(dir: &Path) -> Result<Self, BadInput> {
        let path = if dir.is_file() { dir.to_owned() } else { dir.join(Self::FILE) };
        let text = input::read_text(&path, input::MAX_JSON)?;
        let bad = |error| BadInput::at(&path, format_args!("not a results file: {error}"));
        format::check(&path, serde_json::from_str::<Versioned>(&text).map_err(bad)?.format, FORMAT)?;
        let mut record: Self = serde_json::from_str(&text).map_err(bad)?;
        // Ids become names of folders.
        let is_plain = |id: &&String| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let Progress { settled, rest, .. } = &record.progress;
        if let Some(id) = settled.findings.keys().chain(rest.findings.keys()).find(|id| !is_plain(id)) {
            return Err(BadInput::at(&path, format_args!("{id:?} is not a finding id")));
        }
        if record.engines.is_empty() {
            record.engines = engines_in_words(&record.target);
        }
        Ok(record)
    }

    /// All results.
    pub fn results(&self) -> Results {
        self.progress.total()
    }

    /// Its findings, and those of earlier runs that it does not know to be fixed, by id.
    pub fn unresolved(&self) -> BTreeMap<String, Earlier> {
        let carried =
            self.changes.iter().flat_map(Changes::unresolved).map(|(id, earlier)| (id.clone(), earlier.clone()));
        let tested = self.configurations();
        let found = self.results().findings.into_iter().map(|(id, finding)| (id, Earlier::of(&finding, &tested)));
        carried.chain(found).collect()
    }

    /// The configurations that were tested.
    pub fn configurations(&self) -> Vec<Configuration> {
        self.engines.iter().map(|tested| tested.configuration.clone()).collect()
    }

    /// Whether two runs tested the same builds in the same ways, as far as both recorded that.
    pub fn tested_the_same_as(&self, other: &Self) -> bool {
        let differs =
            |(a, b): (&Tested, &Tested)| matches!((&a.fingerprint, &b.fingerprint), (Some(a), Some(b)) if a != b);
        self.target == other.target && !self.engines.iter().zip(&other.engines).any(differs)
    }

    /// Whether it holds nothing but the error that kept its run from starting.
    pub fn never_started(&self) -> bool {
        self.target.is_empty()
    }

    /// Every reason why the run cannot vouch for what it did not find.
    pub fn problems(&self, results: &Results) -> Vec<String> {
        let Results { programs, compared, undecided, .. } = *results;
        let mut problems = self.errors.clone();
        if let Some(audit) = &self.audit {
            return [problems, audit.problems()].concat();
        }
        if undecided > 0 {
            problems.push(format!("{undecided} of {programs} programs could not be judged"));
        }
        if self.is_a_spare_shard {
            return problems;
        }
        if self.errors.is_empty() && (compared == 0 || compared * 10 < programs) {
            problems.push(format!("too few programs were compared: {compared} of {programs}"));
        } else if self.errors.is_empty() {
            for (configuration, uncompared) in &results.uncompared {
                let compared = programs.saturating_sub(*uncompared);
                if compared * 10 < programs {
                    problems
                        .push(format!("too few programs were compared on {configuration}: {compared} of {programs}"));
                }
            }
        }
        if self.errors.is_empty() && !self.finished {
            problems.push("stopped before all programs were judged".to_owned());
        }
        problems
    }

    /// What it amounts to.
    pub fn status(&self, results: &Results) -> Status {
        if !self.errors.is_empty() {
            Status::Unable
        } else if !results.findings.is_empty() || self.audit.as_ref().is_some_and(AuditResults::has_failures) {
            Status::Findings
        } else if results.has_bad_input() {
            Status::BadInput
        } else if self.problems(results).is_empty() {
            Status::Clean
        } else {
            Status::Unable
        }
    }
}

/// Release 0.1.0 stored its engines only in words, such as `NAME (binary HASH, MODE mode); NAME`.
fn engines_in_words(target: &str) -> Vec<Tested> {
    let tested = target.split(", against ").next().unwrap_or_default();
    let engines = tested.split("; ").filter(|words| !words.is_empty()).map(|words| {
        let configuration = match words.split_once(" (binary ") {
            Some((target, details)) => {
                let mode = details.split([' ', ')']).nth(1).filter(|&mode| mode != "default");
                Configuration { target: target.to_owned(), mode: mode.map(str::to_owned) }
            }
            None => Configuration::plain(words.split(", with the fault ").next().unwrap_or_default()),
        };
        Tested { configuration, fingerprint: None }
    });
    engines.collect()
}
