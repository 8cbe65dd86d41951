//! `hakofuzz retest`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::campaign::Campaign;
use hakofuzz::results::{Earlier, findings_at};
use hakofuzz::retest::{Answer, Retest, Status};
use hakofuzz_triage::{Effort, Memo};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::console::{Exit, print_json, print_text, say};
use super::options::Budget;
use super::targets::TargetOptions;

/// Say of each finding whether it is fixed, all of it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz retest reports/run-0001/findings/lowering-1a2b3c4d --hakorune ./mended\n  hakofuzz retest reports/run-0001 --hakorune ./mended --json\n\nEach is fixed, partly-fixed, open, refused or unknown. The exit code is 0 only if all are fixed."
)]
pub struct Args {
    /// The folders of findings, or whole results folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a JSON list in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    target: TargetOptions,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut findings = Vec::new();
        for path in &self.paths {
            for finding in findings_at(path)? {
                if !findings.contains(&finding) {
                    findings.push(finding);
                }
            }
        }
        let own_modes = findings.iter().flat_map(|(_, finding)| finding.modes());
        let targets = self.target.start_in(&own_modes.chain(Retest::MODES).collect::<Vec<_>>())?;
        let memo = Memo::default();
        let effort =
            Effort { budget: Some(self.budget.budget), repeats: 2, deadline: None, stop: targets.stop(), memo: &memo };
        let retest = Retest { engines: &targets.engines(), waivers: targets.waivers, effort };
        let answers: Vec<_> = Campaign::pool(targets.jobs)?
            .install(|| findings.par_iter().map(|(_, finding)| retest.answer(finding)).collect::<Result<_, _>>())?;

        let rows = findings.iter().zip(&answers).map(|((id, finding), answer)| (id.as_str(), finding, answer));
        if self.json {
            print_json(&format!("{:#}", rows.map(in_json).collect::<Value>()))?;
        } else {
            print_text(rows.map(in_words).collect::<String>())?;
        }
        if findings.is_empty() {
            say("There is no finding to retest.");
        }
        let is_unfixed = |answer: &Answer| !matches!(answer.status, Status::Fixed | Status::Unknown);
        Ok(if answers.iter().any(is_unfixed) {
            Exit::Findings
        } else if answers.iter().any(|answer| answer.status == Status::Unknown) {
            Exit::Unable
        } else {
            Exit::Clean
        })
    }
}

fn in_json((id, finding, answer): (&str, &Earlier, &Answer)) -> Value {
    let (source, configuration) = answer.remaining.clone().unzip();
    let mode = configuration.and_then(|configuration| configuration.mode);
    json!({"id": id, "status": answer.status, "title": finding.title, "reason": answer.reason, "source": source, "mode": mode})
}

fn in_words((id, finding, answer): (&str, &Earlier, &Answer)) -> String {
    let mut text = format!("{:<13} {id}  {}\n  {}\n", answer.status.to_string(), finding.title, answer.reason);
    let program = answer.remaining.iter().flat_map(|(source, _)| source.lines());
    program.for_each(|line| _ = writeln!(text, "  | {line}"));
    text
}
