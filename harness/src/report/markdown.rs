//! Markdown, to paste into an issue or a job summary.

use std::fmt::Write;
use std::path::Path;

use super::model::{Entry, Report, place};
use super::reach::Unreached;
use crate::results::{AuditResults, Remark};
use crate::text::printable;

/// A fenced block, whose fence is longer than any run of backticks inside it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n\n", printable(text.trim_end()))
}

/// Text for one line or table cell, in which nothing is markup except simple code spans.
fn inline(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    let escaped = pieces.iter().enumerate().map(|(index, piece)| {
        let is_code =
            index % 2 == 1 && index + 1 < pieces.len() && !piece.is_empty() && !piece.contains(['<', '\n', '\\']);
        let special = if is_code { "|" } else { "\\*_[]<>|&!#~$@" };
        let plain: String = printable(piece)
            .chars()
            .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([if c == '\n' { ' ' } else { c }]))
            .collect();
        if is_code { format!("`{plain}`") } else { plain }
    });
    escaped.collect()
}

/// A list with one name to a line.
fn listed(names: &[impl AsRef<str>]) -> String {
    fenced("", &names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("\n"))
}

impl Entry<'_> {
    /// The whole account, under a heading of this level. `path` is where its program is saved.
    pub fn markdown(&self, level: usize, path: &str) -> String {
        let (finding, traits) = (self.finding, &self.finding.signature.traits);
        let mut text = format!("{} {}\n\n", "#".repeat(level), inline(&finding.title));
        _ = write!(
            text,
            "`{}`: {}. Harm: {}. Blame: {}. Oracle: {}. Target: {}.",
            self.id,
            self.frequency(),
            self.harm(),
            traits.blame,
            traits.oracle,
            inline(&traits.target)
        );
        if let Some(known) = self.explanation.filter(|known| !known.routes.is_empty()) {
            _ = write!(text, " Route: {}.", inline(&known.routes.join(", ")));
        }
        let aliases: Vec<_> = finding.aliases.iter().map(|id| format!("`{id}`")).collect();
        text.extend((!aliases.is_empty()).then(|| format!(" It includes {}.", aliases.join(", "))));
        text.extend(self.modes_in_words().map(|modes| format!(" {}", inline(&modes))));
        text += "\n\n";
        if !self.suspects().is_empty() {
            let places: Vec<_> = self.suspects().iter().map(place).collect();
            _ = write!(text, "The likeliest places in the compiler:\n\n{}", listed(&places));
        }
        if !finding.inputs.is_empty() {
            _ = write!(text, "Failing:\n\n{}", listed(&finding.inputs));
        }
        text.extend(self.why_unreduced().map(|why| format!("{why}\n\n")));
        text += &fenced("hako", &finding.exemplar.source);
        let Some(known) = self.explanation else { return text };
        if !known.repeats {
            text += "Flaky: this program did not fail every time that it was run.\n\n";
        }
        if known.expected != known.actual {
            text += &fenced("diff", &known.diff());
        }
        known.violations.iter().chain(&known.first_wrong).for_each(|line| _ = writeln!(text, "- {}", inline(line)));
        text += "\n";
        text.extend(known.excerpt.as_ref().map(|excerpt| fenced("", excerpt)));
        if let Some(passing) = &known.passing {
            let change = hakofuzz_oracles::output::diff(&known.source, passing);
            text += "With this change it passes:\n\n";
            text += &fenced("diff", change.split_once("@@\n").map_or(&change, |(_, hunks)| hunks));
        }
        text.extend((!known.command.is_empty()).then(|| fenced("sh", &known.command_line(path))));
        text.trim_end().to_owned() + "\n"
    }
}

/// A row for each finding, with a column for the likeliest file if any has one.
fn table_of(entries: &[Entry]) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let has_files = entries.iter().any(|entry| !entry.suspects().is_empty());
    let (heading, rule) = if has_files { (" Likeliest file |", "---|") } else { ("", "") };
    let mut text = format!("| Harm | Programs | Id | Finding |{heading}\n|---|--:|---|---|{rule}\n");
    for entry @ Entry { id, finding, is_new, .. } in entries {
        let mark = if *is_new { "**New:** " } else { "" };
        _ = write!(text, "| {} | {} | `{id}` | {mark}{} |", entry.harm(), finding.count, inline(&finding.title));
        let file = entry.suspects().first().map_or("", |suspect| &suspect.file);
        text.extend(has_files.then(|| format!(" {} |", inline(file))));
        text += "\n";
    }
    text + "\n"
}

impl Report<'_> {
    fn methods_in_markdown(&self, audit: &AuditResults) -> String {
        let mut text = String::new();
        if !audit.miscompiled.is_empty() {
            text += "## Miscompiled methods\n\n";
            text.extend(audit.miscompiled.iter().map(|entry| fenced("", &self.diagnostic(entry, Path::new("")))));
        }
        for (heading, list) in audit.lists() {
            _ = write!(text, "## {heading}\n\n{}", listed(&list.iter().map(Remark::line).collect::<Vec<_>>()));
        }
        if !audit.skipped.is_empty() {
            text += "## Skipped methods\n\n| Methods | Reason |\n|--:|---|\n";
            audit
                .skip_reasons()
                .iter()
                .for_each(|(reason, count)| _ = writeln!(text, "| {count} | {} |", inline(reason)));
            text += "\n";
        }
        text
    }

    /// The totals, a table of findings, and each finding's account.
    pub fn markdown(&self) -> String {
        let entries = self.entries();
        let mut text = format!(
            "# hakofuzz {}\n\n{}\n\n{}.\n\n",
            inline(&self.record.command),
            inline(&self.subject()),
            self.totals()
        );
        self.remarks().iter().for_each(|remark| _ = writeln!(text, "{}\n", inline(remark)));
        text += &table_of(&entries);
        if let Some((heading, fixes)) = self.fixes().split_first() {
            _ = write!(text, "{}\n\n{}", inline(heading), listed(fixes));
        }
        if let Some(command) = &self.record.gating.accept {
            _ = write!(text, "To accept these regressions:\n\n{}", fenced("sh", command));
        }
        text.extend(self.record.audit.iter().map(|audit| self.methods_in_markdown(audit)));
        if !self.results.refusals.is_empty() {
            text += "| Refused | Reason |\n|--:|---|\n";
            self.refusals()
                .iter()
                .for_each(|(reason, refusal)| _ = writeln!(text, "| {} | {} |", refusal.count, inline(reason)));
            text += "\n";
        }
        let unreached = self.unreached_folders();
        if !unreached.is_empty() {
            text += "| Folder of the compiler | Files reached | Never reached |\n|---|--:|---|\n";
            for Unreached { folder, reached, missed } in unreached {
                _ = writeln!(text, "| {} | {reached} | {} |", inline(folder), inline(&missed.join(", ")));
            }
            text += "\n";
        }
        if !self.results.skipped.is_empty() {
            text += "| Skipped | Reason | Example |\n|--:|---|---|\n";
            for (reason, files) in self.skipped() {
                _ = writeln!(text, "| {} | {} | {} |", files.names.len(), inline(reason), inline(&files.place));
            }
            text += "\n";
        }
        text.extend(self.support().map(|support| support + "\n\n"));
        if !self.results.methods.unsupported.is_empty() {
            text += "| Methods | Unsupported construct |\n|--:|---|\n";
            for (construct, count) in self.unsupported() {
                _ = writeln!(text, "| {count} | {} |", inline(construct));
            }
            text += "\n";
        }
        for (heading, names) in self.unevaluated() {
            _ = write!(text, "{heading}:\n\n{}", listed(&names));
        }
        entries
            .iter()
            .for_each(|entry| _ = writeln!(text, "{}", entry.markdown(2, &entry.reproducer().to_string_lossy())));
        text.trim_end().to_owned() + "\n"
    }
}
