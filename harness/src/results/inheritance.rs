//! The programs that one run leaves to the next. They are judged afresh there, so they serve any build of the compiler.

use hakofuzz_core::Limits;
use hakofuzz_engines::Engine;
use hakofuzz_lang::Case;

use super::record::Record;

/// Why a run left a program to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Merit {
    /// It is the smallest program of a finding that is not known to be fixed.
    Finding,
    /// It reached further into the compiler than those before it.
    Reach,
}

/// A program of an earlier run.
#[derive(Debug)]
pub struct Inherited {
    /// The program.
    pub case: Case,
    /// Why it was left.
    pub merit: Merit,
}

/// What a run can take over from an earlier one.
#[derive(Debug)]
pub struct Inheritance {
    /// Those of its findings come first.
    pub programs: Vec<Inherited>,
    /// How many more need other files, may reach outside themselves, or do not suit the engines.
    pub unfit: usize,
}

impl Record {
    /// What it leaves to a run on these engines.
    pub fn inheritance(&self, engines: &[&dyn Engine]) -> Inheritance {
        let of_findings = self.unresolved().into_values().map(|finding| (finding.source, Merit::Finding));
        let kept = self.progress.kept.iter().map(|source| (source.clone(), Merit::Reach));
        let sources: Vec<_> = of_findings.chain(kept).collect();
        let is_fit = |case: &Case| {
            let suits = |engine: &&dyn Engine| engine.capabilities().subset.lacks(&case.program).is_none();
            case.program.outside_reach().is_none() && case.incomparable().is_none() && engines.iter().all(suits)
        };
        let inherit = |(source, merit): &(String, Merit)| {
            let mut case = Case::parse(source.clone(), Limits::DEFAULT).ok().filter(is_fit)?;
            // A failure may need the layout of its text. Any other program may share a process.
            if case.is_as_printed() {
                case.written = None;
            }
            Some(Inherited { case, merit: *merit })
        };
        let programs: Vec<_> = sources.iter().filter_map(inherit).collect();
        Inheritance { unfit: sources.len() - programs.len(), programs }
    }
}
