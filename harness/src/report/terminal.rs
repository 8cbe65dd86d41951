//! The summary that fits a screen.

use std::fmt::Write;

use super::model::{Entry, Report};
use crate::results::Status;
use crate::text::for_log;

const FINDINGS: usize = 8;
const REMARKS: usize = 6;
const PROGRAM_LINES: usize = 14;
const WIDTH: usize = 118;

fn clipped(line: &str) -> String {
    if line.chars().count() > WIDTH { format!("{line:.0$}…", WIDTH - 1) } else { line.to_owned() }
}

impl Entry<'_> {
    /// What goes wrong, without the program. `path` is where that is saved.
    pub fn terminal(&self, path: &str) -> String {
        let Some(known) = self.explanation else { return String::new() };
        let mut lines: Vec<_> = known.violations.iter().take(4).cloned().collect();
        if known.expected != known.actual {
            let inline = |text: &str| text.lines().collect::<Vec<_>>().join(" ");
            lines.extend([
                format!("expected: {}", inline(&known.expected)),
                format!("actual:   {}", inline(&known.actual)),
            ]);
        }
        lines.extend(known.first_wrong.clone());
        let command = (!known.command.is_empty()).then(|| format!("  $ {}\n", known.command_line(path)));
        for_log(&lines.iter().map(|line| clipped(&format!("  {line}")) + "\n").chain(command).collect::<String>())
    }
}

impl Report<'_> {
    /// The totals, the most frequent findings, and the first of them in full. `saved` says that the folder exists.
    pub fn terminal(&self, saved: bool) -> String {
        let (entries, results) = (self.entries(), &self.results);
        let mut text = format!("{}\n{}\n", self.subject(), self.totals());
        if !self.record.shards.is_empty() {
            _ = writeln!(
                text,
                "The median program has {} statements and {} loop iterations.",
                results.statements.median(),
                results.iterations.median()
            );
        }
        // Where doubts are why the command fails, they go to stderr with the error.
        let remarks = if self.record.status(results) == Status::Unable { self.notes() } else { self.remarks() };
        remarks.iter().take(REMARKS).for_each(|remark| {
            _ = writeln!(text, "{}", if remark.len() > 2 * WIDTH { clipped(remark) } else { remark.clone() })
        });
        if remarks.len() > REMARKS {
            _ = writeln!(text, "The report has {} more remarks.", remarks.len() - REMARKS);
        }
        if let Some((reason, refusal)) = self.refusals().first() {
            _ = writeln!(text, "{}", clipped(&format!("The commonest refusal ({}): {reason}", refusal.count)));
        }

        text.push_str(if entries.is_empty() { "" } else { "\n" });
        for Entry { id, finding, is_new, .. } in entries.iter().take(FINDINGS) {
            _ = writeln!(
                text,
                "{}",
                clipped(&format!(
                    "{:>7}  {id:<18} {}{}",
                    finding.count,
                    if *is_new { "NEW " } else { "" },
                    finding.title
                ))
            );
        }
        if entries.len() > FINDINGS {
            _ = writeln!(text, "{:9}and {} more", "", entries.len() - FINDINGS);
        }
        if let Some(entry) = entries.first() {
            let source = &entry.finding.exemplar.source;
            _ = writeln!(text, "\n{}, in {}:", entry.id, entry.finding.signature.traits.target);
            source
                .lines()
                .take(PROGRAM_LINES)
                .for_each(|line| _ = writeln!(text, "{}", clipped(&format!("  | {line}"))));
            text.extend(source.lines().nth(PROGRAM_LINES).map(|_| "  | …\n"));
            text.push_str(&entry.terminal(&self.dir.join(entry.reproducer()).to_string_lossy()));
        }
        if saved {
            _ = writeln!(text, "\nReport: {}", self.dir.join("report.html").display());
        }
        for_log(&text)
    }
}
