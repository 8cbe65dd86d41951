//! SARIF 2.1.0, for code scanning: a rule for each finding, and a result for each method of an audit.

use serde_json::{Value, json};

use super::model::Report;
use crate::results::{AuditResults, MethodPlace, Status};
use crate::text::printable;

const SUSPECT: &str = "suspect";
const REGRESSION: &str = "regression";

/// Brackets would make a link of program text, and braces a placeholder.
fn message(text: &str) -> Value {
    let escaped = printable(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": escaped.replace('{', "{{").replace('}', "}}")})
}

/// Code scanning wants paths from the root of the repository, which is where an audit is usually started.
fn uri(file: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = std::path::Path::new(file);
    let path = path.strip_prefix(&here).or(path.strip_prefix(".")).unwrap_or(path);
    let encoded = askama::filters::urlencode(path.to_string_lossy()).map_or_default(|path| path.to_string());
    if path.is_absolute() { format!("file://{encoded}") } else { encoded }
}

fn result(rule: &str, level: &str, place: &MethodPlace, text: &str) -> Value {
    let location = json!({
        "physicalLocation": {"artifactLocation": {"uri": uri(&place.file)}, "region": {"startLine": place.line}},
        "logicalLocations": [{"fullyQualifiedName": place.method, "kind": "function"}],
    });
    json!({
        "ruleId": rule, "level": level, "message": message(text), "locations": [location],
        "partialFingerprints": {"method/v1": format!("{} {}", place.method, place.modes.join(" "))},
    })
}

impl Report<'_> {
    /// One SARIF log.
    pub fn sarif(&self, audit: &AuditResults) -> String {
        let rule = |id: &str, title: &str| json!({"id": id, "shortDescription": message(title)});
        let findings = self.entries().into_iter().map(|entry| rule(entry.id, &entry.finding.title));
        let rules: Value = findings
            .chain([
                rule(SUSPECT, "The method may be miscompiled"),
                rule(REGRESSION, "The compiler does worse on the method"),
            ])
            .collect();
        let miscompiled = audit.miscompiled.iter().map(|entry| {
            let evidence = entry.evidence().into_iter().map(|(label, lines)| format!("{label}: {}", lines.join("; ")));
            let lines: Vec<_> = [format!("{}.", entry.headline())].into_iter().chain(evidence).collect();
            result(entry.findings.first().map_or("", String::as_str), "error", &entry.place, &lines.join("\n"))
        });
        let remarks = [(REGRESSION, "error", &audit.regressions), (SUSPECT, "warning", &audit.suspects)];
        let others = remarks.into_iter().flat_map(|(rule, level, list)| {
            list.iter().map(move |it| {
                result(
                    rule,
                    level,
                    &it.place,
                    &format!("`{}` in {}: {}.", it.place.method, it.place.in_modes(), it.reason),
                )
            })
        });
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "hakofuzz", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "invocations": [{"executionSuccessful": self.record.status(&self.results) != Status::Unable}],
                "results": miscompiled.chain(others).collect::<Value>(),
            }],
        });
        format!("{log:#}\n")
    }
}
