//! A known-findings file as the BASE of a gate.

use hakofuzz_engines::Engine;
use hakofuzz_judge::{Judgement, Verdict};
use hakofuzz_oracles::DoubtKind;
use hakofuzz_oracles::gate::{MirCheck, Ruling, Side, Standing, Tries};
use rustc_hash::FxHashMap;

use super::known::{KnownConfiguration, KnownFailure, KnownFile, KnownProgram, hash};
use super::known_format_1;
use super::suite::Suite;
use crate::campaign::{Recorded, standard};
use crate::results::Cell;
use crate::text::some_of;

/// What a file says about the programs of a suite.
#[derive(Debug)]
pub struct KnownBaseline<'a> {
    file: &'a KnownFile,
    suite: &'a Suite,
    /// The hash of each program of the suite.
    hashes: Vec<String>,
    /// A program that fails in several configurations may stand under several findings.
    failing: FxHashMap<String, Vec<&'a KnownFailure>>,
    /// How many configurations are tested.
    configurations: usize,
}

impl<'a> KnownBaseline<'a> {
    /// The baseline for a suite that is tested on these engines.
    pub fn new(file: &'a KnownFile, suite: &'a Suite, engines: &[&dyn Engine]) -> Self {
        let hashes = suite.programs.iter().map(|named| hash(&named.source)).collect();
        let mut failing = FxHashMap::<_, Vec<_>>::default();
        file.failing().for_each(|program| failing.entry(hash(&program.source)).or_default().extend(&program.failures));
        Self { file, suite, hashes, failing, configurations: engines.len() }
    }

    fn recorded_for(&self, engine: &dyn Engine) -> Option<&'a KnownConfiguration> {
        let mut configurations = self.file.configurations.iter();
        configurations.find(|known| self.file.is_format_1() || known.configuration() == engine.configuration())
    }

    fn entry(&self, hash: &str, configuration: &KnownConfiguration, engine: &dyn Engine) -> Option<Side> {
        let mut failures = self.failing.get(hash).into_iter().flatten();
        let failure = failures.find(|failure| self.file.is_format_1() || failure.is_in(configuration));
        // Format 1 has only the first mode in which a program fails.
        if failure.is_some_and(|failure| failure.mode.is_some()) && engine.configuration().mode.is_none() {
            return Some(Side::unjudged(DoubtKind::Unrecorded));
        }
        let mut side = if let Some(failure) = failure {
            Side { outcome: failure.outcome.clone(), ..Side::checked(failure.standing) }
        } else if configuration.right.contains(hash) {
            Side::checked(Standing::Right)
        } else if configuration.refused.contains(hash) {
            Side { mir: MirCheck::NotAsked, ..Side::checked(Standing::Refused) }
        } else {
            Side::unjudged(*configuration.inconclusive.get(hash)?)
        };
        // Format 1 does not say what was checked. Only a finding with a blame shows that the binary wrote MIR.
        let had_no_flag =
            self.file.is_format_1() && !engine.capabilities().withheld.is_empty() && !self.file.has_blame();
        if had_no_flag || configuration.mir_unchecked.contains(hash) {
            side.mir = MirCheck::Missed;
        }
        Some(side)
    }

    /// What has become of the file's findings, and what it lacks, for the report.
    pub fn notes(&self, cells: &[Cell]) -> Vec<String> {
        let mut notes = self.fates(cells);
        let unseen = self.hashes.iter().filter(|hash| !self.lists(hash)).count();
        if unseen > 0 {
            notes.push(format!(
                "The gate's programs have changed since the known-findings file was written: {unseen} are not in it. Rewrite it with --write-known."
            ));
        }
        if self.file.is_format_1() {
            notes.push(
                "The known-findings file has format 1, which tells less apart. Rewrite it with --write-known."
                    .to_owned(),
            );
        }
        notes
    }

    /// Whether the file has the program with this hash, in any configuration.
    fn lists(&self, hash: &str) -> bool {
        let has = |known: &KnownConfiguration| {
            known.right.contains(hash) || known.refused.contains(hash) || known.inconclusive.contains_key(hash)
        };
        self.failing.contains_key(hash) || self.file.configurations.iter().any(has)
    }

    /// A sentence for each finding and each thing that has become of some of its programs.
    fn fates(&self, cells: &[Cell]) -> Vec<String> {
        let has_failed =
            |cell: &&Cell| matches!(cell.base.standing, Ok(Standing::Latent | Standing::Wrong | Standing::Broke));
        let mut worst = FxHashMap::<&str, &Cell>::default();
        for cell in cells.iter().filter(has_failed) {
            let known = worst.entry(&self.hashes[cell.program]).or_insert(cell);
            if known.ruling == Ruling::Fixed {
                *known = cell;
            }
        }
        let mut notes = Vec::new();
        for finding in &self.file.findings {
            let standing =
                |program: &KnownProgram| worst.get(&*hash(&program.source)).map(|cell| cell.head.standing.ok());
            let fates = [
                (Some(Standing::Right), "no longer fail"),
                (Some(Standing::Refused), "are now refused"),
                (None, "are now inconclusive"),
            ];
            for (now, fate) in fates {
                let changed = finding.programs.iter().filter(|program| standing(program) == Some(now));
                let names: Vec<_> = changed.map(|program| &program.name).collect();
                if !names.is_empty() {
                    let (count, all) = (names.len(), finding.programs.len());
                    notes.push(format!("{count} of the {all} programs of {} {fate}: {}.", finding.id, some_of(&names)));
                }
            }
        }
        notes
    }
}

impl Recorded for KnownBaseline<'_> {
    fn side(&self, program: usize, engine: &dyn Engine, now: &Judgement) -> Side {
        match self
            .recorded_for(engine)
            .and_then(|configuration| self.entry(&self.hashes[program], configuration, engine))
        {
            Some(side) if self.file.is_format_1() => known_format_1::reread(side, now, self.configurations),
            Some(side) => side,
            None if self.suite.own.contains(&program) || matches!(now.verdict, Verdict::Refused(_)) => {
                Side::unjudged(DoubtKind::Unrecorded)
            }
            // Someone has added it to the corpus in order that it be right.
            None => standard(Standing::Refused, engine),
        }
    }

    fn fails_only_when_shared(&self, program: usize, engine: &dyn Engine) -> bool {
        let mut failures = self.failing.get(&self.hashes[program]).into_iter().flatten();
        self.recorded_for(engine)
            .is_some_and(|configuration| failures.any(|failure| failure.is_in(configuration) && failure.shared))
    }

    fn tries(&self, program: usize, engine: &dyn Engine) -> Option<&Tries> {
        self.recorded_for(engine)?.flaky.get(&self.hashes[program])
    }
}
