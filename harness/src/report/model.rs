//! What every form of report says.

use std::path::{Path, PathBuf};

use hakofuzz_triage::{Explanation, Finding, Modes, Suspect};

use crate::results::{
    AuditResults, Earlier, FindingFile, Fix, REDUCED, Record, Refusal, Results, Shard, Skipped, Support, TEST,
};
use crate::text::{counted, some_of};

/// A record, ready to be written.
#[derive(Debug)]
pub struct Report<'a> {
    pub(super) record: &'a Record,
    pub(super) results: Results,
    /// The results folder, as the user knows it.
    pub(super) dir: &'a Path,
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
    pub(super) fn reproducer(&self) -> PathBuf {
        Path::new("findings").join(self.id).join(REDUCED)
    }

    /// Why its program is not reduced, if it cannot be.
    pub(super) fn why_unreduced(&self) -> Option<&'static str> {
        Some(if self.finding.as_written.as_ref()?.needs_imports {
            "Not reduced: it fails only where it lies, and not with its imports in one file."
        } else {
            "Not reduced: the reference cannot evaluate it."
        })
    }

    /// The harm that it does, in words.
    pub(super) fn harm(&self) -> String {
        let place = if self.finding.harm_to_own_code.is_some() { " in your code" } else { "" };
        format!("{}{place}", self.finding.severity())
    }

    /// The likeliest places of the bug in the compiler's source.
    pub(super) fn suspects(&self) -> &[Suspect] {
        self.explanation.map_or(&[], |known| &known.suspects)
    }

    /// The modes in which its program fails.
    pub(super) fn modes(&self) -> &[String] {
        self.explanation.map_or(&[], |known| &known.modes.failing)
    }

    /// The same as a sentence, unless the compiler has no modes.
    pub(super) fn modes_in_words(&self) -> Option<String> {
        let Modes { failing, right } = &self.explanation.filter(|known| !known.modes.failing.is_empty())?.modes;
        let but = if right.is_empty() { String::new() } else { format!(" It is right in: {}.", right.join(", ")) };
        Some(format!("It shows in these modes: {}.{but}", failing.join(", ")))
    }

    /// How often it was seen, in words.
    pub(super) fn frequency(&self) -> String {
        match self.finding.count {
            0 => "met while reducing another".to_owned(),
            count => counted(count, "program", "programs"),
        }
    }
}

/// A place in the compiler's source, in one line.
pub(super) fn place(suspect: &Suspect) -> String {
    let touched = if suspect.touched == Some(true) { " (the change touched this file)" } else { "" };
    format!("{}:{}, in {}{touched}", suspect.file, suspect.line, suspect.function)
}

impl<'a> Report<'a> {
    /// The report of a record that is stored in `dir`.
    pub fn new(record: &'a Record, dir: &'a Path) -> Self {
        Self { record, results: record.results(), dir }
    }

    /// The totals and findings.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The findings, the most harmful first.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let entries = self.results.ranked().into_iter().map(|(id, finding)| Entry {
            id,
            finding,
            explanation: self.record.explanations.get(id).filter(|known| known.source == finding.exemplar.source),
            is_new: self.record.changes.as_ref().is_some_and(|changes| changes.new.contains(id)),
        });
        entries.collect()
    }

    /// Each finding's files, and an audit's reproducers, by their path inside the results folder.
    pub fn finding_files(&self) -> Vec<(PathBuf, String)> {
        let (mut files, tested) = (Vec::new(), self.record.configurations());
        for entry in self.entries() {
            let mut add =
                |name: &str, text: &str| files.push((entry.reproducer().with_file_name(name), text.to_owned()));
            add(REDUCED, &entry.finding.exemplar.source);
            add("original.hako", &entry.finding.exemplar.original);
            add("README.md", &entry.markdown(1, REDUCED));
            add(FindingFile::NAME, &FindingFile::text(entry.id, Earlier::of(entry.finding, &tested)));
            if let Some(test) = entry.explanation.and_then(|known| known.test.as_ref()) {
                add(TEST, test);
            }
            if let Some(shared) = self.record.gating.unmasked.get(entry.id) {
                add("base-fails-too.hako", shared);
            }
            if let Some(expected) = entry.finding.as_written.as_ref().and_then(|kept| kept.expected.as_ref()) {
                add("reduced.expected", expected);
            }
            if let Some(passing) = entry.explanation.and_then(|known| known.passing.as_ref()) {
                add("passes.hako", passing);
            }
            for (number, example) in (1..).zip(entry.finding.examples.values()) {
                add(&format!("example-{number}.hako"), example);
            }
        }
        files.extend(self.record.audit.iter().flat_map(AuditResults::files));
        files
    }

    /// What was tested, in one line.
    pub(super) fn subject(&self) -> String {
        let mut seeds: Vec<_> = self.record.shards.iter().map(|(plan, _)| plan.seed.to_string()).collect();
        seeds.dedup();
        let shard = match self.record.shards[..] {
            [(_, shard)] if shard != Shard::WHOLE => format!(", shard {shard}"),
            _ => String::new(),
        };
        let seeds = if seeds.is_empty() { String::new() } else { format!(", seed {}", seeds.join(" and ")) };
        format!("{}{seeds}{shard}", self.record.target)
    }

    /// The totals, in one line.
    pub(super) fn totals(&self) -> String {
        if let Some(audit) = &self.record.audit {
            return audit.totals(self.record.seconds, self.results.findings.len());
        }
        let Results { programs, compared, failing, findings, inconclusive, .. } = &self.results;
        let (refused, inconclusive, seconds) =
            (self.results.refused(), inconclusive.values().sum::<u64>(), self.record.seconds);
        format!(
            "{programs} programs in {seconds:.1} s: {compared} compared, {refused} refused, {inconclusive} inconclusive; {failing} failing, in {} findings",
            findings.len()
        )
    }

    /// The refusals, the most frequent first.
    pub(super) fn refusals(&self) -> Vec<(&str, &Refusal)> {
        let mut refusals: Vec<_> =
            self.results.refusals.iter().map(|(reason, refusal)| (reason.as_str(), refusal)).collect();
        refusals.sort_by_key(|(_, refusal)| std::cmp::Reverse(refusal.count));
        refusals
    }

    /// The reasons for which files were skipped, the most frequent first.
    pub fn skipped(&self) -> Vec<(&str, &Skipped)> {
        let mut skipped: Vec<_> = self.results.skipped.iter().map(|(reason, files)| (reason.as_str(), files)).collect();
        skipped.sort_by_key(|(_, files)| std::cmp::Reverse(files.names.len()));
        skipped
    }

    /// How many files were skipped.
    pub fn skipped_count(&self) -> usize {
        self.results.skipped.values().map(|files| files.names.len()).sum::<usize>().max(self.results.unreadable.len())
    }

    /// The files that were judged without the reference: a heading for each way, with their names.
    pub(super) fn unevaluated(&self) -> Vec<(String, Vec<&str>)> {
        let groups = self.results.unevaluated.iter().map(|(judged_by, names)| {
            let files =
                counted(names.len(), "file cannot be evaluated, and was", "files cannot be evaluated, and were");
            let heading = format!("{files} {judged_by}");
            (heading, names.iter().map(String::as_str).collect())
        });
        groups.collect()
    }

    /// How many of the files' methods the reference supports, if any were counted.
    pub(super) fn support(&self) -> Option<String> {
        let Support { total, supported, mistaken, .. } = self.results.methods;
        let share = 100.0 * supported as f64 / total as f64;
        let mistakes =
            if mistaken > 0 { format!(" {mistaken} more have a syntax or name error.") } else { String::new() };
        (total > 0).then(|| format!("The reference supports {supported} of {total} methods ({share:.1}%).{mistakes}"))
    }

    /// The constructs that it does not support, each with how many methods have it, the most frequent first.
    pub(super) fn unsupported(&self) -> Vec<(&str, u64)> {
        let counts = self.results.methods.unsupported.iter();
        let mut counts: Vec<_> = counts.map(|(construct, &count)| (construct.as_str(), count)).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// Why programs could not be judged, a sentence for each reason.
    pub fn doubts(&self) -> Vec<String> {
        let doubts = self.results.inconclusive.iter().map(|(reason, count)| {
            match self.results.inconclusive_examples.get(reason) {
                Some(name) if *count == 1 => format!("1 inconclusive ({name}): {reason}."),
                Some(name) => format!("{count} inconclusive (such as {name}): {reason}."),
                None => format!("{count} inconclusive: {reason}."),
            }
        });
        doubts.collect()
    }

    /// Whatever else the reader should know, a sentence each.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.notes();
        remarks.extend(self.doubts());
        remarks
    }

    /// The findings of which a gate saw programs fixed, a line each, under a heading. Empty if there is none.
    pub(super) fn fixes(&self) -> Vec<String> {
        let line = |Fix { id, title, programs }: &Fix| format!("{:>7}  {id:<18} {title}", programs.len());
        let lines = self.record.gating.fixed.iter().map(line);
        let heading =
            "Fixed programs, by their finding on BASE (`retest` says whether a whole bug is fixed):".to_owned();
        (lines.len() > 0).then_some(heading).into_iter().chain(lines).collect()
    }

    /// The remarks other than the doubts.
    pub(super) fn notes(&self) -> Vec<String> {
        let (record, results) = (self.record, &self.results);
        let mut remarks: Vec<_> = record.errors.iter().map(|error| format!("Incomplete: {error}.")).collect();
        if !record.finished {
            remarks.push("The run did not finish.".to_owned());
        }
        if record.is_a_spare_shard {
            remarks.push("The other shards have all programs of this run.".to_owned());
        }
        remarks.extend(record.audit.iter().flat_map(AuditResults::coverage));
        remarks.extend(self.changes());
        remarks.extend(self.reach_in_words());
        remarks.extend(record.gating.unmasked.keys().map(|id| {
            format!("{id} is a bug that BASE has too, and that this change unmasks. Both get findings/{id}/base-fails-too.hako wrong alike.")
        }));
        remarks.extend(record.notes.iter().chain(&record.unlocated).cloned());
        remarks.extend(
            results
                .observed
                .unchecked
                .iter()
                .map(|(reason, count)| format!("{count} MIR checks inconclusive: {reason}.")),
        );
        let provisional = results.findings.values().filter(|finding| finding.provisional).count();
        if provisional > 0 {
            remarks.push(format!(
                "{provisional} findings are provisional, since time ran out before they were reduced. Their ids will change, and they may repeat others."
            ));
        }
        let skipped = self.skipped_count();
        if skipped > 0 {
            remarks.push(counted(skipped, "file was skipped.", "files were skipped."));
        }
        remarks
    }

    fn changes(&self) -> Vec<String> {
        let Some(changes) = &self.record.changes else { return Vec::new() };
        let mut summary =
            format!("{} new, {} still open, {} gone", changes.new.len(), changes.open.len(), changes.gone.len());
        for (findings, fate) in [(&changes.refused, "now refused"), (&changes.inconclusive, "inconclusive")] {
            if !findings.is_empty() {
                summary += &format!(", {} {fate}", findings.len());
            }
        }
        let mut lines = vec![format!("Since the earlier run: {summary}.")];
        if !changes.renamed.is_empty() {
            let names: Vec<_> = changes.renamed.iter().map(|(old, now)| format!("{old} is {now}")).collect();
            lines.push(format!("Matched by their programs: {}.", some_of(&names)));
        }
        let partly_fixed = changes.open.iter().filter(|(id, _)| changes.partly_fixed.contains(*id));
        lines.extend(
            partly_fixed.map(|(id, finding)| format!("Only partly fixed, as `retest` shows: {id}, {}.", finding.title)),
        );
        for (findings, fate) in
            [(&changes.gone, "Gone"), (&changes.refused, "Now refused"), (&changes.inconclusive, "Inconclusive")]
        {
            lines.extend(findings.iter().map(|(id, finding)| format!("{fate}: {id}, {}.", finding.title)));
        }
        lines
    }
}
