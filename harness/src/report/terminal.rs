//! The summary that fits a screen.

use std::fmt::Write;

use super::model::{Entry, Report, place};
use crate::results::{AuditResults, Status};
use crate::text::for_log;

const FINDINGS: usize = 8;
/// How many names of files are shown in one list.
const NAMES: usize = 40;
const SUSPECTS: usize = 3;
const REMARKS: usize = 6;
const PROGRAM_LINES: usize = 14;
const WIDTH: usize = 118;

fn clipped(line: &str) -> String {
    if line.chars().count() > WIDTH { format!("{line:.0$}…", WIDTH - 1) } else { line.to_owned() }
}

/// Names below a row of a table, as many to a line as fit. None is cut short.
fn name_lines(names: &[impl AsRef<str>]) -> String {
    const INDENT: usize = 9;
    let more = (names.len() > NAMES).then(|| format!("and {} more", names.len() - NAMES));
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().take(NAMES).map(AsRef::as_ref).chain(more.as_deref()) {
        match lines.last_mut() {
            Some(line) if line.len() + 2 + name.len() <= WIDTH => _ = write!(line, ", {name}"),
            _ => lines.push(format!("{:INDENT$}{name}", "")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

impl Entry<'_> {
    /// A line below its row of a table, if it has a suspect.
    fn likeliest_place(&self) -> String {
        self.suspects().iter().take(1).map(|it| format!("{:9}likeliest at {}:{}\n", "", it.file, it.line)).collect()
    }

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
        lines.extend(self.why_unreduced().map(str::to_owned));
        lines.extend(self.modes_in_words());
        let mut text: String = lines.iter().map(|line| clipped(&format!("  {line}")) + "\n").collect();
        let suspects = self.suspects().iter().enumerate();
        for (_, suspect) in suspects.filter(|(rank, suspect)| *rank < SUSPECTS || suspect.touched == Some(true)) {
            _ = writeln!(text, "  suspect: {}", place(suspect));
        }
        text.extend((!known.command.is_empty()).then(|| format!("  $ {}\n", known.command_line(path))));
        for_log(&text)
    }
}

impl Report<'_> {
    /// The skipped files, counted by reason.
    pub fn skipped_table(&self) -> String {
        let mut text = "Skipped files, by reason (--json and report.html name each):\n".to_owned();
        for (reason, files) in self.skipped() {
            let such_as = if files.names.len() > 1 { "such as " } else { "" };
            _ = writeln!(text, "{:>7}  {reason} ({such_as}{})", files.names.len(), files.place);
        }
        text
    }

    /// A row for each of the most harmful findings, and for every other that has files, under a heading for each harm.
    fn findings_table(entries: &[Entry]) -> String {
        let (mut text, mut left_out, mut harm) = (String::new(), 0, String::new());
        for (rank, entry @ Entry { id, finding, is_new, .. }) in entries.iter().enumerate() {
            if rank >= FINDINGS && finding.inputs.is_empty() {
                left_out += 1;
                continue;
            }
            if harm != entry.harm() {
                harm = entry.harm();
                _ = writeln!(text, "Harm: {harm}");
            }
            let row = format!("{:>7}  {id:<18} {}{}", finding.count, if *is_new { "NEW " } else { "" }, finding.title);
            _ = writeln!(text, "{}", clipped(&row));
            text += &(entry.likeliest_place() + &name_lines(&finding.inputs));
        }
        if left_out > 0 {
            _ = writeln!(text, "{:9}and {left_out} more", "");
        }
        text
    }

    /// The totals, the most harmful findings, and the first of them in full. `saved` says that the folder exists.
    pub fn terminal(&self, saved: bool) -> String {
        let mut text = match &self.record.audit {
            Some(audit) => self.methods_in_terminal(audit),
            None => self.programs_in_terminal(),
        };
        if let Some(command) = &self.record.gating.accept {
            _ = writeln!(text, "\nTo accept these regressions:\n  $ {command}");
        }
        if saved {
            _ = writeln!(text, "\nReport: {}", self.dir.join("report.html").display());
        }
        for_log(&text)
    }

    /// Every miscompiled method, and then the summary, which is what stays on the screen.
    fn methods_in_terminal(&self, audit: &AuditResults) -> String {
        let mut text: String = audit.miscompiled.iter().map(|entry| self.diagnostic(entry, self.dir) + "\n").collect();
        for (heading, list) in audit.lists() {
            _ = writeln!(text, "{heading} ({}):", list.len());
            list.iter().take(NAMES).for_each(|remark| _ = writeln!(text, "  {}", remark.line()));
            text.extend((list.len() > NAMES).then(|| format!("  and {} more\n", list.len() - NAMES)));
            text.push('\n');
        }
        let reasons = audit.skip_reasons();
        if !reasons.is_empty() {
            text += "Skipped methods, by reason:\n";
            reasons
                .iter()
                .take(FINDINGS)
                .for_each(|(reason, count)| _ = writeln!(text, "{}", clipped(&format!("{count:>7}  {reason}"))));
            let others: u64 = reasons.iter().skip(FINDINGS).map(|(_, count)| count).sum();
            text.extend((others > 0).then(|| format!("{others:>7}  for other reasons\n")));
            text.push('\n');
        }
        if !self.results.skipped.is_empty() {
            _ = writeln!(text, "{}", self.skipped_table());
        }
        let counted: Vec<_> = self.entries().into_iter().filter(|entry| entry.finding.count > 0).collect();
        if !counted.is_empty() {
            text += "Miscompiled methods, by finding:\n";
            for entry @ Entry { id, finding, .. } in counted {
                _ = writeln!(text, "{}", clipped(&format!("{:>7}  {id:<18} {}", finding.count, finding.title)));
                text += &entry.likeliest_place();
            }
            text.push('\n');
        }
        [self.subject(), self.totals()].into_iter().chain(self.notes()).for_each(|line| _ = writeln!(text, "{line}"));
        text
    }

    fn programs_in_terminal(&self) -> String {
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

        text.extend(self.support().map(|support| support + "\n"));
        for (construct, count) in self.unsupported() {
            _ = writeln!(text, "{count:>7}  with {construct}");
        }
        for (heading, names) in self.unevaluated() {
            _ = write!(text, "\n{heading}:\n{}", name_lines(&names));
        }
        if !results.skipped.is_empty() {
            _ = write!(text, "\n{}", self.skipped_table());
        }
        let fixes: String = self.fixes().iter().map(|line| clipped(line) + "\n").collect();
        text.extend((!fixes.is_empty()).then(|| format!("\n{fixes}")));
        if !entries.is_empty() {
            _ = write!(text, "\n{}", Self::findings_table(&entries));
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
        text
    }
}
