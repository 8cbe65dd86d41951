//! What the reports of an audit say of its methods.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use hakofuzz_audit::InItsFile;
use serde_json::{Map, Value, json};

use super::model::Report;
use crate::results::{AuditResults, MethodPlace, Miscompiled, Remark};

/// How many lines of an output a diagnostic shows, and how long each may be.
const OUTPUT_LINES: usize = 6;
const LINE_WIDTH: usize = 200;

impl MethodPlace {
    /// `default mode`, or `default and strict modes`.
    pub(super) fn in_modes(&self) -> String {
        format!("{} mode{}", self.modes.join(" and "), if self.modes.len() > 1 { "s" } else { "" })
    }
}

impl Miscompiled {
    pub(super) fn headline(&self) -> String {
        format!("`{}` is miscompiled in {}", self.place.method, self.place.in_modes())
    }

    /// What it printed, and how it ended if not normally.
    fn got(&self) -> String {
        let ending = self.proof.ending.iter().map(|ending| format!("({ending})\n"));
        [self.proof.actual.clone()].into_iter().chain(ending).collect()
    }

    /// The call, and what is right and what it gives. An output starts at its first line that differs.
    pub(super) fn evidence(&self) -> Vec<(&'static str, Vec<String>)> {
        let (right, got) = (&self.proof.expected, self.got());
        let common = right.lines().zip(got.lines()).take_while(|(right, got)| right == got).count();
        let skipped = if right.lines().count().max(got.lines().count()) > OUTPUT_LINES { common } else { 0 };
        let shown = |text: &str| {
            let mut lines: Vec<_> =
                text.lines().skip(skipped).take(OUTPUT_LINES).map(|line| format!("{line:.LINE_WIDTH$}")).collect();
            lines.extend((text.lines().count() > skipped + OUTPUT_LINES).then(|| "…".to_owned()));
            lines.splice(..0, (skipped > 0).then(|| "…".to_owned()));
            if lines.is_empty() { vec!["(no output)".to_owned()] } else { lines }
        };
        vec![("call", self.proof.steps.clone()), ("right", shown(right)), ("got", shown(&got))]
    }
}

impl Remark {
    pub(super) fn line(&self) -> String {
        format!("{} ({}): {}", self.place.label(), self.place.in_modes(), self.reason)
    }
}

impl AuditResults {
    pub(super) fn totals(&self, seconds: f64, findings: usize) -> String {
        let accepted =
            if self.accepted.is_empty() { String::new() } else { format!("; {} more accepted", self.accepted.len()) };
        format!(
            "{} methods of {} files in {seconds:.1} s: {} compared, {} skipped; {} miscompiled, in {findings} findings; {} suspects{accepted}",
            self.methods,
            self.files,
            self.compared,
            self.methods - self.compared,
            self.miscompiled_methods(),
            self.suspects.len()
        )
    }

    /// How much was covered, and what it took.
    pub(super) fn coverage(&self) -> Vec<String> {
        let (flow, branches) = (self.control_flow, self.control_flow.branches);
        let share = |part: usize, whole: usize| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        let mut lines = Vec::new();
        if flow.compiled > 0 {
            lines.push(format!(
                "Of the {} methods with a loop or an `if` that compile, {} were compared.",
                flow.compiled,
                share(flow.compared as usize, flow.compiled as usize)
            ));
            lines.push(format!(
                "{} of their {} branches were reached; {} without making up a result of a callee.",
                share(branches.reached, branches.total),
                branches.total,
                share(branches.reached_with_real_callees, branches.total)
            ));
        }
        lines.push(format!(
            "{} methods came from the cache. CPU time: {:.1} s in hakofuzz, {:.1} s in the compiler.",
            self.cached, self.own_cpu_seconds, self.compiler_cpu_seconds
        ));
        lines
    }

    /// The lists of methods other than the miscompiled, each under its heading, the gravest first.
    pub(super) fn lists(&self) -> impl Iterator<Item = (&'static str, &[Remark])> {
        let lists = [
            ("Worse than before", &self.regressions),
            ("Could not be judged", &self.undecided),
            ("Suspects", &self.suspects),
            ("Fixed", &self.fixed),
            ("Accepted, since they are no worse than before", &self.accepted),
        ];
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(heading, list)| (heading, list.as_slice()))
    }

    /// The reasons for which methods were skipped, the most frequent first.
    pub(super) fn skip_reasons(&self) -> Vec<(&str, u64)> {
        let mut reasons: Vec<_> = self.skipped.iter().map(|(reason, &count)| (reason.as_str(), count)).collect();
        reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        reasons
    }

    /// Each reproducer and its `.expected`, by their path inside the results folder.
    pub(super) fn files(&self) -> impl Iterator<Item = (PathBuf, String)> {
        self.miscompiled.iter().flat_map(|entry| {
            let (path, proof) = (entry.reproducer(), &entry.proof);
            [(path.with_extension("expected"), proof.expected.clone()), (path, proof.reproducer.clone())]
        })
    }

    /// The keys that an audit adds to a JSON report, or gives another meaning.
    pub(super) fn json(&self, dir: &Path) -> Map<String, Value> {
        let place = |place: &MethodPlace, more: Value| {
            let mut entry =
                json!({"file": place.file, "line": place.line, "method": place.method, "modes": place.modes});
            entry
                .as_object_mut()
                .into_iter()
                .zip(more.as_object())
                .for_each(|(entry, more)| entry.extend(more.clone()));
            entry
        };
        let remarks =
            |list: &[Remark]| list.iter().map(|it| place(&it.place, json!({"reason": it.reason}))).collect::<Value>();
        let miscompiled = self.miscompiled.iter().map(|entry| {
            let proof = &entry.proof;
            place(
                &entry.place,
                json!({
                    "arguments": proof.arguments, "call": proof.steps, "expected": proof.expected, "actual": entry.got(),
                    "finding": entry.findings.first(), "findings": entry.findings,
                    "in_its_file": proof.in_its_file == InItsFile::Wrong, "its_file": proof.in_its_file.to_string(),
                    "reproducer": dir.join(entry.reproducer()).to_string_lossy(),
                }),
            )
        });
        let keys = [
            ("files", self.files.into()),
            ("methods", self.methods.into()),
            ("compared", self.compared.into()),
            ("cached", self.cached.into()),
            ("skipped", json!(self.skipped)),
            ("control_flow", json!(self.control_flow)),
            ("cpu_seconds", json!({"hakofuzz": self.own_cpu_seconds, "compiler": self.compiler_cpu_seconds})),
            ("miscompiled", miscompiled.collect()),
            ("suspects", remarks(&self.suspects)),
            ("undecided", remarks(&self.undecided)),
            ("regressions", remarks(&self.regressions)),
            ("accepted", remarks(&self.accepted)),
            ("fixed", remarks(&self.fixed)),
        ];
        keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

impl Report<'_> {
    /// A miscompiled method as a compiler would report it. Its reproducer lies in `dir`.
    pub(super) fn diagnostic(&self, entry: &Miscompiled, dir: &Path) -> String {
        let MethodPlace { file, line, excerpt, .. } = &entry.place;
        let margin = " ".repeat(line.to_string().len());
        let name_width = excerpt.split('(').next().map_or(0, |name| name.chars().count());
        let mut text = format!("error: {}\n{margin}--> {file}:{line}\n{margin} |\n", entry.headline());
        _ = writeln!(text, "{line} | {excerpt}\n{margin} | {}", "^".repeat(name_width));
        let mut ids: Vec<_> = entry.findings.iter().collect();
        ids.dedup();
        let finding =
            |id: &String| format!("{id}, {}", self.results.findings.get(id).map_or("", |finding| &finding.title));
        let notes = [
            ("finding", ids.into_iter().map(finding).collect()),
            ("note", vec![entry.proof.in_its_file.to_string()]),
            ("program", vec![dir.join(entry.reproducer()).display().to_string()]),
        ];
        for (label, lines) in entry.evidence().into_iter().chain(notes) {
            _ = writeln!(text, "{margin} = {:<9}{}", format!("{label}:"), lines.join(&format!("\n{margin}{:12}", "")));
        }
        text
    }
}
