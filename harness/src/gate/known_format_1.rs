//! Format 1 of the known-findings file. It names no configuration, has outcomes only in words, and does not tell a
//! refusal from an internal error or a program that could not be judged.

use std::collections::BTreeSet;

use hakofuzz_engines::Breakage;
use hakofuzz_judge::{Judgement, Verdict};
use hakofuzz_oracles::gate::{MirCheck, Side, Standing};
use hakofuzz_oracles::{DoubtKind, Violation};
use serde::Deserialize;

use super::known::{KnownConfiguration, KnownFailure, KnownFile, KnownFinding, KnownProgram};

const ENDLESS: &str = "endless loop";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    format: u32,
    generated: u64,
    #[serde(default, rename = "finding")]
    findings: Vec<Finding>,
    others: Hashes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Finding {
    id: String,
    title: String,
    #[serde(default)]
    issue: String,
    #[serde(default, rename = "program")]
    programs: Vec<Program>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: String,
    outcome: String,
    source: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hashes {
    right: BTreeSet<String>,
    not_compared: BTreeSet<String>,
}

impl Program {
    /// `title` is that of its finding, which ends in the mode if that is not the default.
    fn migrated(self, title: &str) -> KnownProgram {
        let Self { name, outcome, source } = self;
        let mode = title.strip_suffix(" mode)").and_then(|start| start.rsplit([' ', '(']).next()).map(str::to_owned);
        let standing = if outcome.starts_with("runs right, but") {
            Standing::Latent
        } else if outcome.starts_with("panic") || outcome.starts_with("out of stack") {
            Standing::Broke
        } else {
            Standing::Wrong
        };
        let failures = vec![KnownFailure { target: String::new(), mode, standing, outcome, shared: false }];
        KnownProgram { name, source, needs_its_file: false, failures }
    }
}

impl From<File> for KnownFile {
    fn from(File { format, generated, findings, others }: File) -> Self {
        let findings = findings.into_iter().map(|Finding { id, title, issue, programs }| KnownFinding {
            programs: programs.into_iter().map(|program| program.migrated(&title)).collect(),
            id,
            title,
            issue,
        });
        let only =
            KnownConfiguration { right: others.right, refused: others.not_compared, ..KnownConfiguration::default() };
        Self { format, programs: Some(generated), findings: findings.collect(), configurations: vec![only] }
    }
}

/// What an entry of format 1 stands for, given what HEAD does `now` in one of so many configurations.
pub(super) fn reread(recorded: Side, now: &Judgement, configurations: usize) -> Side {
    let breakage = match &now.verdict {
        Verdict::Failed(failure) if let Violation::Broke(breakage) = &failure.lead => Some(breakage),
        _ => None,
    };
    let is_internal = matches!(breakage, Some(Breakage::Internal { .. }));
    let overflows = breakage == Some(&Breakage::StackOverflow);
    let (head, is_refused) = (now.side(), matches!(now.verdict, Verdict::Refused(_)));
    match recorded.standing {
        Ok(Standing::Refused) if is_internal || head.standing.is_err() => head,
        // Only some overflows were listed as not compared.
        Ok(Standing::Refused) if overflows => Side::unjudged(DoubtKind::Unrecorded),
        Ok(Standing::Latent | Standing::Wrong) if recorded.outcome == head.outcome => {
            Side { standing: head.standing, ..recorded }
        }
        Ok(Standing::Refused) => Side { mir: MirCheck::NotAsked, ..recorded },
        Ok(Standing::Wrong) if overflows && recorded.outcome == ENDLESS => head,
        // The entry may be that of another configuration.
        Ok(Standing::Right | Standing::Latent) if configurations > 1 && (is_refused || is_internal) => {
            Side::unjudged(DoubtKind::Unrecorded)
        }
        _ => recorded,
    }
}
