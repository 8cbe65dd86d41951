//! The programs that one run leaves to the next. They are judged afresh there, so they serve any build of the compiler.

use hakofuzz_core::Limits;
use hakofuzz_engines::Engine;
use hakofuzz_lang::Case;

use super::record::Record;

/// What a run can take over from an earlier one.
#[derive(Debug)]
pub struct Inheritance {
    /// The smallest program of each finding that is not known to be fixed, and then those that were kept for their reach.
    pub programs: Vec<Case>,
    /// How many more need other files, may reach outside themselves, or do not suit the engines.
    pub unfit: usize,
}

impl Record {
    /// What it leaves to a run on these engines.
    pub fn inheritance(&self, engines: &[&dyn Engine]) -> Inheritance {
        let of_findings = self.unresolved().into_values().map(|finding| finding.source);
        let sources: Vec<_> = of_findings.chain(self.progress.kept.iter().cloned()).collect();
        let is_fit = |case: &Case| {
            let suits = |engine: &&dyn Engine| engine.capabilities().subset.lacks(&case.program).is_none();
            case.program.outside_reach().is_none() && case.incomparable().is_none() && engines.iter().all(suits)
        };
        let cases =
            sources.iter().filter_map(|source| Case::parse(source.clone(), Limits::DEFAULT).ok()).filter(is_fit);
        // A failure may need the layout of its text. Any other program may share a process.
        let programs: Vec<_> =
            cases.map(|case| if case.is_as_printed() { Case { written: None, ..case } } else { case }).collect();
        Inheritance { unfit: sources.len() - programs.len(), programs }
    }
}
