//! Reports: one record, in each of the forms that people and their tools read.

mod html;
mod json;
mod junit;
mod markdown;
mod terminal;

use std::path::{Path, PathBuf};

use crate::campaign::Record;
use crate::triage::Explanation;
use crate::{Finding, Refusal, Results};

/// A record, ready to be written.
#[derive(Debug)]
pub struct Report<'a> {
    record: &'a Record,
    results: Results,
    /// The results folder, as the user knows it.
    dir: &'a Path,
}

/// One finding, with all that reports say about it.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a> {
    /// Its id.
    pub id: &'a str,
    /// The finding.
    pub finding: &'a Finding,
    /// Its account, unless the run was stopped before it was made.
    pub explanation: Option<&'a Explanation>,
    /// Whether an earlier run was compared with, and lacked it.
    pub is_new: bool,
}

impl Entry<'_> {
    /// The path of its program inside a results folder.
    fn reproducer(&self) -> PathBuf {
        Path::new("findings").join(self.id).join("reduced.hako")
    }

    /// How often it was seen, in words.
    fn frequency(&self) -> String {
        match self.finding.count {
            0 => "met while reducing another".to_owned(),
            1 => "1 program".to_owned(),
            count => format!("{count} programs"),
        }
    }
}

impl<'a> Report<'a> {
    /// The report of a record that is stored in `dir`.
    pub fn new(record: &'a Record, dir: &'a Path) -> Self {
        Self { record, results: record.results(), dir }
    }

    /// The findings, the most frequent first.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let entries = self.results.ranked().into_iter().map(|(id, finding)| Entry {
            id,
            finding,
            explanation: self.record.explanations.get(id).filter(|known| known.source == finding.exemplar.source),
            is_new: self.record.changes.as_ref().is_some_and(|changes| changes.new.contains(id)),
        });
        entries.collect()
    }

    /// Each finding's files, by their path inside the results folder.
    pub fn finding_files(&self) -> Vec<(PathBuf, String)> {
        let mut files = Vec::new();
        for entry in self.entries() {
            let mut add =
                |name: &str, text: &str| files.push((entry.reproducer().with_file_name(name), text.to_owned()));
            add("reduced.hako", &entry.finding.exemplar.source);
            add("original.hako", &entry.finding.exemplar.original);
            add("README.md", &entry.markdown(1, "reduced.hako"));
            entry
                .explanation
                .and_then(|known| known.passing.as_ref())
                .into_iter()
                .for_each(|passing| add("passes.hako", passing));
            (1..)
                .zip(entry.finding.examples.values())
                .for_each(|(number, example)| add(&format!("example-{number}.hako"), example));
        }
        files
    }

    /// What was tested, in one line.
    fn subject(&self) -> String {
        let mut seeds: Vec<_> = self.record.shards.iter().map(|(plan, _)| plan.seed.to_string()).collect();
        seeds.dedup();
        let shard = match self.record.shards[..] {
            [(_, shard)] if shard != crate::campaign::Shard::WHOLE => format!(", shard {shard}"),
            _ => String::new(),
        };
        let seeds = if seeds.is_empty() { String::new() } else { format!(", seed {}", seeds.join(" and ")) };
        format!("{}{seeds}{shard}", self.record.target)
    }

    /// The totals, in one line.
    fn totals(&self) -> String {
        let Results { programs, compared, failing, findings, inconclusive, .. } = &self.results;
        let (refused, inconclusive, seconds) =
            (self.results.refused(), inconclusive.values().sum::<u64>(), self.record.seconds);
        format!(
            "{programs} programs in {seconds:.1} s: {compared} compared, {refused} refused, {inconclusive} inconclusive; {failing} failing, in {} findings",
            findings.len()
        )
    }

    /// The refusals, the most frequent first.
    fn refusals(&self) -> Vec<(&str, &Refusal)> {
        let mut refusals: Vec<_> =
            self.results.refusals.iter().map(|(reason, refusal)| (reason.as_str(), refusal)).collect();
        refusals.sort_by_key(|(_, refusal)| std::cmp::Reverse(refusal.count));
        refusals
    }

    /// Whatever else the reader should know, a sentence each.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        remarks.extend((!self.record.finished).then(|| "The run did not finish.".to_owned()));
        if let Some(changes) = &self.record.changes {
            remarks.push(format!(
                "Since the earlier run: {} new, {} still open, {} gone.",
                changes.new.len(),
                changes.open.len(),
                changes.gone.len()
            ));
            remarks.extend(changes.gone.iter().map(|(id, finding)| format!("Gone: {id}, {}.", finding.title)));
        }
        remarks.extend(self.record.notes.iter().cloned());
        remarks
            .extend(self.results.inconclusive.iter().map(|(reason, count)| format!("{count} inconclusive: {reason}.")));
        remarks.extend(
            self.results
                .observed
                .unchecked
                .iter()
                .map(|(reason, count)| format!("{count} MIR checks inconclusive: {reason}.")),
        );
        remarks.extend(
            (!self.results.unreadable.is_empty())
                .then(|| format!("{} files could not be read.", self.results.unreadable.len())),
        );
        remarks
    }
}

/// A text with its control characters written out, so that it cannot steer a terminal or break an XML file.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|c| if shown(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
