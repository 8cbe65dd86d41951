//! JUnit XML: a failed test for each finding, errors for files that could not be used, a test for each reason to skip
//! files, and one for the run itself, which is an error whenever the harness could not do its job.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::model::Report;
use crate::results::{SkipKind, Status};
use crate::text::{counted, printable};

impl Report<'_> {
    /// One XML document.
    pub fn junit(&self) -> Result<String> {
        let problem = |kind, message: &str, description: &str| {
            let mut status = TestCaseStatus::non_success(kind);
            status.set_message(printable(message)).set_description(printable(description));
            status
        };
        let status = match self.record.status(&self.results) {
            Status::Unable => problem(
                NonSuccessKind::Error,
                &self.record.problems(&self.results).join("; "),
                &self.remarks().join("\n"),
            ),
            Status::Clean | Status::Findings | Status::BadInput => TestCaseStatus::success(),
        };
        let mut summary = self.totals();
        for (heading, names) in self.unevaluated() {
            summary += &format!("\n\n{heading}:\n{}", names.join("\n"));
        }
        let mut whole = TestCase::new("programs were compared", status);
        whole
            .set_time(Duration::try_from_secs_f64(self.record.seconds).unwrap_or_default())
            .set_system_out(printable(&summary));

        let findings = self.entries().into_iter().map(|entry| {
            let account = entry.markdown(1, &self.dir.join(entry.reproducer()).to_string_lossy());
            let mut case = TestCase::new(entry.id, problem(NonSuccessKind::Failure, &entry.finding.title, &account));
            case.set_classname(format!("hakofuzz.{}", entry.finding.signature.traits.blame));
            case
        });
        let unreadable = self
            .results
            .unreadable
            .iter()
            .map(|message| TestCase::new("unreadable file", problem(NonSuccessKind::Error, "bad input", message)));
        let skipped = self.skipped().into_iter().map(|(reason, files)| {
            let count = counted(files.names.len(), "file was skipped", "files were skipped");
            let description = format!("{}\n\n{}", files.message, files.names.join("\n"));
            // Each malformed file is an error of its own.
            let status = if files.kind == SkipKind::Unsupported {
                problem(NonSuccessKind::Error, &count, &description)
            } else {
                let mut status = TestCaseStatus::skipped();
                status.set_message(count).set_description(printable(&description));
                status
            };
            TestCase::new(printable(reason), status)
        });
        let mut suite = TestSuite::new(printable(&self.subject()));
        suite.add_test_case(whole).add_test_cases(findings).add_test_cases(unreadable).add_test_cases(skipped);
        if let Some(audit) = &self.record.audit {
            let miscompiled = audit.miscompiled.iter().map(|entry| {
                (&entry.place, problem(NonSuccessKind::Failure, &entry.headline(), &self.diagnostic(entry, self.dir)))
            });
            let regressions = audit
                .regressions
                .iter()
                .map(|it| (&it.place, problem(NonSuccessKind::Failure, &it.reason, &it.line())));
            suite.add_test_cases(miscompiled.chain(regressions).map(|(place, status)| {
                let mut case = TestCase::new(printable(&format!("{} in {}", place.method, place.in_modes())), status);
                case.set_classname(printable(&place.file));
                case
            }));
        }
        Ok(quick_junit::Report::new("hakofuzz").add_test_suite(suite).to_string()?)
    }
}
