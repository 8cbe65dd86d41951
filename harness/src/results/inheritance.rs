//! The programs that one run leaves to the next. They are judged afresh there, so they serve any build of the compiler.

use hakofuzz_core::Limits;
use hakofuzz_engines::Engine;
use hakofuzz_lang::Case;

use super::record::Record;

impl Record {
    /// The smallest program of each finding that is not known to be fixed, and then the programs that were kept for
    /// what they reach. Only those are given that need no other file, stay inside themselves, and suit these engines.
    pub fn inheritance(&self, engines: &[&dyn Engine]) -> Vec<Case> {
        let of_findings = self.unresolved().into_values().map(|finding| finding.source);
        let sources = of_findings.chain(self.progress.kept.iter().cloned());
        let is_fit = |case: &Case| {
            let suits = |engine: &&dyn Engine| engine.capabilities().subset.lacks(&case.program).is_none();
            case.program.outside_reach().is_none() && case.incomparable().is_none() && engines.iter().all(suits)
        };
        let cases = sources.filter_map(|source| Case::parse(source, Limits::DEFAULT).ok()).filter(is_fit);
        // A failure may need the layout of its text. Any other program may share a process.
        cases.map(|case| if case.is_as_printed() { Case { written: None, ..case } } else { case }).collect()
    }
}
