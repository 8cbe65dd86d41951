//! Makes a known-findings file from a gate's results, keeping every `issue` link of the file before it.

use std::path::Path;

use anyhow::Result;
use hakofuzz_engines::{Configuration, Engine};
use hakofuzz_oracles::gate::{Ruling, Standing};
use rustc_hash::{FxHashMap, FxHashSet};

use super::known::{FORMAT, KnownConfiguration, KnownFailure, KnownFile, KnownFinding, KnownProgram, hash};
use super::suite::Suite;
use crate::files::{Durability, write_atomically};
use crate::input::Named;
use crate::results::{Cell, Results};
use crate::sources::stands_alone;

const HEADER: &str =
    "# Known findings, for `hakofuzz gate --known`. `--write-known` and `--accept` keep each `issue`.\n\n";

impl KnownFile {
    /// What these engines did with a suite.
    pub fn of(suite: &Suite, engines: &[&dyn Engine], results: &Results) -> Self {
        let mut file = Self::empty(suite.count);
        file.record(suite, engines, results, |_| true);
        file
    }

    /// A file of no programs, for a gate with `count` of its own.
    pub fn empty(count: Option<u64>) -> Self {
        Self { format: FORMAT, programs: count, findings: Vec::new(), configurations: Vec::new() }
    }

    /// Adds the regressions of a gate, in place of what the file says of those programs. All else stays.
    pub fn accept(&mut self, suite: &Suite, engines: &[&dyn Engine], results: &Results) {
        self.record(suite, engines, results, |cell| cell.ruling == Ruling::Red);
    }

    fn record(&mut self, suite: &Suite, engines: &[&dyn Engine], results: &Results, is_wanted: fn(&Cell) -> bool) {
        let positions: Vec<_> = engines.iter().map(|engine| self.position_of(engine.configuration())).collect();
        let inputs =
            results.findings.iter().flat_map(|(id, finding)| finding.inputs.iter().map(move |name| (name, id)));
        let finding_of: FxHashMap<_, _> = inputs.collect();
        let mut cells: Vec<_> = results.cells.iter().filter(|cell| is_wanted(cell)).collect();
        cells.sort_by_key(|cell| (cell.program, cell.engine));
        for (engine, &position) in positions.iter().enumerate() {
            let own = cells.iter().filter(|cell| cell.engine == engine);
            self.forget(position, &own.map(|cell| hash(&suite.programs[cell.program].source)).collect());
        }

        for cell in cells {
            let named = &suite.programs[cell.program];
            if let Some(failure) = self.configurations[positions[cell.engine]].record(hash(&named.source), cell)
                && let Some(&id) = finding_of.get(&named.name)
            {
                self.finding(id, &results.findings[id].title).add(named, failure);
            }
        }
        self.findings.retain(|finding| !finding.programs.is_empty() || !finding.issue.is_empty());
        self.findings.sort_by(|a, b| a.id.cmp(&b.id));
    }

    /// The position of a configuration, which is added if need be.
    fn position_of(&mut self, configuration: Configuration) -> usize {
        self.configurations.iter().position(|known| known.configuration() == configuration).unwrap_or_else(|| {
            let Configuration { target, mode } = configuration;
            self.configurations.push(KnownConfiguration { target, mode, ..KnownConfiguration::default() });
            self.configurations.len() - 1
        })
    }

    /// The finding with an id, which is added if need be.
    fn finding(&mut self, id: &str, title: &str) -> &mut KnownFinding {
        let position = self.findings.iter().position(|finding| finding.id == id).unwrap_or_else(|| {
            let (id, title) = (id.to_owned(), title.to_owned());
            self.findings.push(KnownFinding { id, title, issue: String::new(), programs: Vec::new() });
            self.findings.len() - 1
        });
        &mut self.findings[position]
    }

    /// Takes some programs out of the configuration at a position.
    fn forget(&mut self, position: usize, hashes: &FxHashSet<String>) {
        let configuration = &mut self.configurations[position];
        for set in [&mut configuration.right, &mut configuration.refused, &mut configuration.mir_unchecked] {
            set.retain(|hash| !hashes.contains(hash));
        }
        configuration.inconclusive.retain(|hash, _| !hashes.contains(hash));
        configuration.flaky.retain(|hash, _| !hashes.contains(hash));
        for finding in &mut self.findings {
            for program in finding.programs.iter_mut().filter(|program| hashes.contains(&hash(&program.source))) {
                program.failures.retain(|failure| !failure.is_in(configuration));
            }
            finding.programs.retain(|program| !program.failures.is_empty());
        }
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

impl KnownConfiguration {
    /// Notes what HEAD did with the program that has this hash. A failure is handed back, to go under its finding.
    fn record(&mut self, hash: String, cell: &Cell) -> Option<KnownFailure> {
        if let Some(tries) = &cell.flaky {
            self.flaky.insert(hash.clone(), tries.clone());
        }
        if cell.head.mir.is_lacking() {
            self.mir_unchecked.insert(hash.clone());
        }
        match cell.head.standing {
            Ok(Standing::Right) => _ = self.right.insert(hash),
            Ok(Standing::Refused) => _ = self.refused.insert(hash),
            Err(kind) => _ = self.inconclusive.insert(hash, kind),
            Ok(standing) => {
                let (target, mode, outcome) = (self.target.clone(), self.mode.clone(), cell.head.outcome.clone());
                return Some(KnownFailure { target, mode, standing, outcome, shared: cell.is_shared });
            }
        }
        None
    }
}

impl KnownFinding {
    fn add(&mut self, named: &Named, failure: KnownFailure) {
        match self.programs.iter_mut().find(|program| program.name == named.name && program.source == named.source) {
            Some(program) => program.failures.push(failure),
            None => self.programs.push(KnownProgram {
                name: named.name.clone(),
                source: named.source.clone(),
                needs_its_file: stands_alone(&named.source).is_none(),
                failures: vec![failure],
            }),
        }
    }
}
