//! The report for programs to read. `docs/formats.md` lists its keys.

use serde_json::{Value, json};

use super::model::{Entry, Report};

/// The keys that mean something for an audit too.
const KEYS_OF_AN_AUDIT: [&str; 10] =
    ["format", "target", "finished", "seconds", "findings", "incidental", "notes", "errors", "skipped", "unreadable"];

impl Entry<'_> {
    /// The finding, whose program is at `reproducer`.
    pub fn json(&self, reproducer: &str) -> Value {
        let (finding, traits, known) = (self.finding, &self.finding.signature.traits, self.explanation);
        json!({
            "id": self.id, "title": finding.title, "oracle": traits.oracle, "target": traits.target, "mode": traits.mode,
            "blame": traits.blame, "count": finding.count, "reproducer": reproducer, "inputs": finding.inputs,
            "severity": finding.severity(), "breaks_own_code": finding.harm_to_own_code.is_some(), "aliases": finding.aliases,
            "modes": self.modes(), "suspects": self.suspects(),
            "source": finding.exemplar.source, "statements": finding.exemplar.statements, "runs": finding.exemplar.runs,
            "flaky": finding.signature.flaky || known.is_some_and(|known| !known.repeats),
            "provisional": finding.provisional, "unreduced": self.why_unreduced(),
            "routes": known.map(|known| &known.routes),
            "violations": known.map(|known| &known.violations),
            "expected": known.map(|known| &known.expected),
            "actual": known.map(|known| &known.actual),
            "first_wrong": known.and_then(|known| known.first_wrong.as_ref()),
            "command": known.map(|known| known.command_line(reproducer)),
        })
    }
}

impl Report<'_> {
    /// One JSON object.
    pub fn json(&self) -> String {
        let (results, record) = (&self.results, self.record);
        let (counted, incidental): (Vec<_>, Vec<_>) =
            self.entries().into_iter().partition(|entry| entry.finding.count > 0);
        let list = |entries: Vec<Entry>| {
            entries
                .iter()
                .map(|entry| entry.json(&self.dir.join(entry.reproducer()).to_string_lossy()))
                .collect::<Value>()
        };
        let refusals = self
            .refusals()
            .into_iter()
            .map(|(reason, r)| json!({"reason": reason, "count": r.count, "example": r.example, "files": r.files}));
        let changes = record.changes.as_ref().map(|changes| {
            let [open, gone, refused, inconclusive] =
                [&changes.open, &changes.gone, &changes.refused, &changes.inconclusive]
                    .map(|findings| findings.keys().collect::<Vec<_>>());
            json!({"new": changes.new, "open": open, "gone": gone, "refused": refused, "inconclusive": inconclusive, "partly_fixed": changes.partly_fixed, "renamed": changes.renamed})
        });
        let skipped = self.skipped().into_iter().map(|(reason, files)| {
            json!({"reason": reason, "count": files.names.len(), "example": files.message, "files": files.names})
        });
        let doubts = results.inconclusive.iter().map(|(reason, count)| {
            let files = results.inconclusive_files.get(reason).map_or(&[][..], Vec::as_slice);
            json!({"reason": reason, "count": count, "files": files})
        });
        let regions = self.regions().map(|(pattern, [reserved, param, local])| json!({"pattern": pattern, "reserved": reserved, "param": param, "local": local}));
        let mut report = json!({
            "format": crate::format::FORMAT, "target": record.target, "finished": record.finished,
            "seed": record.shards.first().map(|(plan, _)| plan.seed),
            "programs": results.programs, "compared": results.compared, "refused": results.refused(), "failing": results.failing,
            "inconclusive": results.inconclusive.values().sum::<u64>(), "seconds": (record.seconds * 1e3).round() / 1e3,
            "median_statements": results.statements.median(), "median_iterations": results.iterations.median(),
            "findings": list(counted), "incidental": list(incidental), "refusals": refusals.collect::<Value>(),
            "fixed": record.gating.fixed, "unmasked": record.gating.unmasked, "accept": record.gating.accept,
            "changes": changes, "notes": self.remarks(), "errors": record.problems(results),
            "skipped": skipped.collect::<Value>(), "unreadable": results.unreadable,
            "doubts": doubts.collect::<Value>(), "unevaluated": results.unevaluated, "methods": results.methods,
            "phi_distribution": results.observed.phis, "regions": regions.collect::<Value>(),
            "coverage": self.reach().map(|files| json!({"programs": results.reach.programs, "files": files})),
        });
        if let (Some(audit), Some(keys)) = (&record.audit, report.as_object_mut()) {
            keys.retain(|key, _| KEYS_OF_AN_AUDIT.contains(&key.as_str()));
            let skipped_files = keys.remove("skipped").map(|files| ("skipped_files".to_owned(), files));
            keys.extend(audit.json(self.dir).into_iter().chain(skipped_files));
        }
        format!("{report:#}\n")
    }

    /// The rows of the region matrix that have any ids.
    pub(super) fn regions(&self) -> impl Iterator<Item = (&'static str, [u64; 3])> {
        let patterns =
            <hakofuzz_lowering::Pattern as strum::VariantArray>::VARIANTS.iter().map(|&pattern| pattern.into());
        patterns.zip(self.results.observed.regions).filter(|(_, row)| *row != [0; 3])
    }
}
