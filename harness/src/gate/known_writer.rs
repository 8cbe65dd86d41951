//! Makes a known-findings file from a gate's results, keeping every `issue` link of the file before it.

use std::path::Path;

use anyhow::Result;
use hakofuzz_engines::{Configuration, Engine};
use hakofuzz_oracles::gate::Standing;
use rustc_hash::{FxHashMap, FxHashSet};

use super::known::{FORMAT, KnownFailure, KnownFile, KnownFinding, KnownProgram, Others, hash};
use super::suite::Suite;
use crate::files::{Durability, write_atomically};
use crate::results::Results;
use crate::sources::stands_alone;

const HEADER: &str =
    "# Known findings, for `hakofuzz gate --known`. Rewrite it with `--write-known`, which keeps each `issue`.\n\n";

impl KnownFile {
    /// What these engines did with a suite.
    pub fn of(suite: &Suite, engines: &[&dyn Engine], results: &Results) -> Self {
        let configurations = engines.iter().map(|engine| {
            let Configuration { target, mode } = engine.configuration();
            Others { target, mode, ..Others::default() }
        });
        let mut configurations: Vec<_> = configurations.collect();
        let mut failing = FxHashMap::<&str, KnownProgram>::default();
        for cell in &results.cells {
            let (named, others) = (&suite.programs[cell.program], &mut configurations[cell.engine]);
            let hash = hash(&named.source);
            others.flaky.extend(cell.flaky.clone().map(|tries| (hash.clone(), tries)));
            if cell.head.mir.is_lacking() {
                others.mir_unchecked.insert(hash.clone());
            }
            match cell.head.standing {
                Ok(Standing::Right) => _ = others.right.insert(hash),
                Ok(Standing::Refused) => _ = others.refused.insert(hash),
                Err(kind) => _ = others.inconclusive.insert(hash, kind),
                Ok(standing) => {
                    let new = || KnownProgram {
                        name: named.name.clone(),
                        source: named.source.clone(),
                        needs_its_file: named.path.is_some() && stands_alone(&named.source).is_none(),
                        failures: Vec::new(),
                    };
                    let (target, mode, outcome) =
                        (others.target.clone(), others.mode.clone(), cell.head.outcome.clone());
                    failing.entry(&named.name).or_insert_with(new).failures.push(KnownFailure {
                        target,
                        mode,
                        standing,
                        outcome,
                    });
                }
            }
        }
        let findings =
            results.findings.iter().filter(|(_, finding)| finding.count > 0).map(|(id, finding)| KnownFinding {
                id: id.clone(),
                title: finding.title.clone(),
                issue: String::new(),
                programs: finding.inputs.iter().filter_map(|name| failing.remove(name.as_str())).collect(),
            });
        Self { format: FORMAT, generated: suite.generated.len() as u64, findings: findings.collect(), configurations }
    }

    /// Takes over the links of an `old` file. Each stays with its id, or else goes to the findings that have its
    /// programs. One that has no such place keeps an entry of its own, without programs.
    pub fn keep_links_of(&mut self, old: &Self) {
        let linked = || old.findings.iter().filter(|finding| !finding.issue.is_empty());
        let ids: FxHashSet<_> = self.findings.iter().map(|finding| finding.id.clone()).collect();
        for finding in &mut self.findings {
            let own: FxHashSet<_> = finding.programs.iter().map(|program| hash(&program.source)).collect();
            let shares_a_program =
                |old: &&KnownFinding| old.programs.iter().any(|program| own.contains(&hash(&program.source)));
            let mut renamed = linked().filter(|old| !ids.contains(&old.id));
            if let Some(old) = linked().find(|old| old.id == finding.id).or_else(|| renamed.find(shares_a_program)) {
                finding.issue.clone_from(&old.issue);
            }
        }
        for old in linked() {
            if self.findings.iter().all(|finding| finding.issue != old.issue) {
                self.findings.push(KnownFinding { programs: Vec::new(), ..old.clone() });
            }
        }
        self.findings.sort_by(|a, b| a.id.cmp(&b.id));
    }

    /// Writes the file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, &(HEADER.to_owned() + &toml::to_string_pretty(self)?), Durability::Synced)
    }
}
