//! Adds up the records of several runs or shards, and makes sure that no program is counted twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::changes::Changes;
use super::record::Record;
use super::shard::Shard;
use crate::input::BadInput;

/// Which folder holds which programs.
#[derive(Default)]
struct Homes<'a> {
    shards: BTreeMap<(u64, Shard), &'a Path>,
    parts: BTreeMap<String, &'a Path>,
}

impl<'a> Homes<'a> {
    /// Fails if another folder has some of the record's programs.
    fn add(&mut self, record: &Record, dir: &'a Path) -> Result<(), BadInput> {
        for &(ref plan, shard) in &record.shards {
            // Shards of different sizes, such as 1/2 and 1/4, overlap as well.
            let overlaps = |other: Shard| other == shard || other.count() != shard.count();
            let mut earlier = self.shards.iter().filter(|((seed, other), _)| *seed == plan.seed && overlaps(*other));
            if let Some((_, first)) = earlier.next() {
                let cause = format!(
                    "shard {shard} of seed {} is repeated: {} has programs of it too",
                    plan.seed,
                    first.display()
                );
                return Err(BadInput::at(dir, cause));
            }
            self.shards.insert((plan.seed, shard), dir);
        }
        for part in &record.parts {
            if let Some(first) = self.parts.insert(part.clone(), dir) {
                return Err(BadInput::at(
                    dir,
                    format_args!("these results are repeated: {} has them too", first.display()),
                ));
            }
        }
        Ok(())
    }
}

/// A mark that two records of a `check` or `gate` share if they judged the same programs.
fn mark(record: &Record) -> String {
    let results = record.results();
    let failing: Vec<_> = results
        .findings
        .values()
        .flat_map(|finding| &finding.inputs)
        .map(|name| name.trim_start_matches("./"))
        .collect();
    let traits =
        (results.programs, &results.statements, &results.iterations, &results.features, failing, results.sources);
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{traits:?}").as_bytes()))
}

/// The sum of the records in several folders. A missing or unfinished shard is among its errors.
pub fn merge(dirs: &[PathBuf]) -> Result<Record, BadInput> {
    let mut merged = Record { finished: true, ..Record::new("report", &[]) };
    let (mut homes, mut explanations) = (Homes::default(), BTreeMap::new());
    for dir in dirs {
        let mut record = Record::read(dir)?;
        if record.audit.is_some() && dirs.len() > 1 {
            return Err(BadInput::at(
                dir,
                "an audit cannot be merged with other results; audit all of the files at once",
            ));
        }
        merged.audit = record.audit.take();
        if !record.finished {
            let cause = record.errors.first().map_or_default(|error| format!(": {error}"));
            merged.errors.push(format!("the run in {} did not finish{cause}", dir.display()));
        }
        if record.shards.is_empty() && record.parts.is_empty() && !record.never_started() {
            record.parts.push(mark(&record));
        }
        homes.add(&record, dir)?;
        if merged.never_started() {
            (merged.target, merged.engines) = (record.target.clone(), record.engines.clone());
        } else if !record.never_started() && !merged.tested_the_same_as(&record) {
            let others = if record.target == merged.target { "another command of that name" } else { &merged.target };
            return Err(BadInput::at(dir, format_args!("this run tested {}, and the others {others}", record.target)));
        }
        if merged.compiler_files.is_empty() {
            merged.compiler_files = std::mem::take(&mut record.compiler_files);
        } else if !record.compiler_files.is_empty() && record.compiler_files != merged.compiler_files {
            return Err(BadInput::at(dir, "this run had another instrumented build than the others"));
        }
        for (id, explanation) in std::mem::take(&mut record.explanations) {
            explanations.insert((id, explanation.source.clone()), explanation);
        }
        add(&mut merged, record);
    }
    merged.shards.sort();
    for group in merged.shards.chunk_by(|a, b| a.0.seed == b.0.seed) {
        let (plan, shard) = &group[0];
        if group.iter().any(|(other, _)| other != plan) {
            return Err(BadInput(format!(
                "the shards of seed {} were run with different options or versions",
                plan.seed
            )));
        }
        let missing = shard.siblings().filter(|&sibling| !homes.shards.contains_key(&(plan.seed, sibling)));
        merged.errors.extend(missing.map(|shard| format!("shard {shard} of seed {} is missing", plan.seed)));
    }
    for (id, finding) in merged.results().findings {
        if let Some(explanation) = explanations.remove(&(id.clone(), finding.exemplar.source)) {
            merged.explanations.insert(id, explanation);
        }
    }
    Ok(merged)
}

fn add(merged: &mut Record, other: Record) {
    merged.shards.extend(other.shards);
    merged.parts.extend(other.parts);
    merged.seconds = merged.seconds.max(other.seconds);
    merged.finished &= other.finished;
    merged.progress.settled.add(other.progress.settled);
    merged.progress.rest.add(other.progress.rest);
    merged.progress.keep(other.progress.kept);
    merged.notes.extend(other.notes);
    merged.unlocated.extend(other.unlocated);
    merged.gating.fixed.extend(other.gating.fixed);
    merged.gating.unmasked.extend(other.gating.unmasked);
    merged.gating.accept = merged.gating.accept.take().or(other.gating.accept);
    merged.changes = merged.changes.take().into_iter().chain(other.changes).reduce(Changes::merge);
}
