//! Everything that is known about one failing program.

use std::sync::Arc;

use hakofuzz_engines::{Breakage, Demonstration, Ending, Run, Stage};
use hakofuzz_ir::mir::{Module, PhiOrder};
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::gate::Standing;
use hakofuzz_oracles::output::Difference;
use hakofuzz_oracles::{Violation, ssa};

/// The longest output that an outcome quotes, in bytes.
const MAX_QUOTED: usize = 200;

/// What it takes to see a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// A plain run shows it.
    InRun,
    /// The optimiser hides it.
    WithoutOptimiser,
    /// Only the IR shows it.
    InIr,
}

/// A program to which an oracle objects.
#[derive(Debug, Clone)]
pub struct Failure {
    /// The built-in lowering that fails, where the other does not.
    pub lowering: Option<&'static str>,
    /// The stage at fault.
    pub blame: Blame,
    /// Whether the blame is unknown only because time ran out.
    pub awaits_blame: bool,
    /// What it takes to see it.
    pub visibility: Visibility,
    /// The violation that leads.
    pub lead: Violation,
    /// Further violations.
    pub others: Vec<Violation>,
    /// The wrong behaviour of the stage at fault. None if only a static rule is broken.
    pub wrong: Option<Run<'static>>,
    /// The compiler's own run, where there was one.
    pub shown: Option<Run<'static>>,
    /// The MIR of the stage at fault.
    pub mir: Option<Module>,
    /// The order of assigning PHIs in which that MIR gives the wrong behaviour.
    pub phi_order: PhiOrder,
    /// The families of routes that the program's loops take, sorted.
    pub routes: Vec<String>,
    /// The whole file, if the program shared one with others at some stage, and so has yet to fail alone.
    pub batch: Option<Arc<str>>,
}

impl Failure {
    /// A failure with only what every failure has.
    pub fn new(blame: Blame, visibility: Visibility, lead: Violation) -> Self {
        Self {
            lowering: None,
            blame,
            awaits_blame: false,
            visibility,
            lead,
            others: Vec::new(),
            wrong: None,
            shown: None,
            mir: None,
            phi_order: PhiOrder::Parallel,
            routes: Vec::new(),
            batch: None,
        }
    }

    /// The failure of refusing a program that was right before.
    pub(crate) fn newly_refused(reason: String, blame: Blame) -> Self {
        Self::new(blame, Visibility::InRun, Violation::NewlyRefused(reason))
    }

    /// All violations, the lead first.
    pub fn violations(&self) -> impl Iterator<Item = &Violation> {
        [&self.lead].into_iter().chain(&self.others)
    }

    /// Whether the MIR of the stage at fault shows it, so that no run is needed to see it again.
    pub fn shows_in_mir(&self) -> bool {
        match (&self.lead, self.blame) {
            (Violation::NewlyRefused(_) | Violation::Broke(_), _) => false,
            // Its MIR runs rightly in our interpreter.
            _ if self.wrong.as_ref().is_some_and(|run| run.ending.is_by_a_verifier()) => false,
            (Violation::Output(Difference::VmError(error)), Blame::Lowering) => error.gist.is_none(),
            (_, Blame::Lowering) => true,
            _ => self.phi_order == PhiOrder::Sequential,
        }
    }

    /// Whether only the printing of its values is wrong.
    pub fn has_right_values(&self) -> bool {
        matches!(self.lead, Violation::Output(Difference::Misprint(_)))
    }

    /// Of the failures of one program in several configurations, the first with the highest precedence is reported.
    ///
    /// A slip in the MIR that one VM forgives can stop another, or a back end. A misprint hides nothing.
    pub fn precedence(&self) -> u8 {
        match self.blame {
            Blame::Backend if self.has_right_values() => 0,
            Blame::Backend => 3,
            _ if self.visibility == Visibility::InRun => 2,
            _ => 1,
        }
    }

    /// Its row or column in the gate's table.
    pub fn standing(&self) -> Standing {
        let run_broke = matches!(self.shown, Some(Run { ending: Ending::Broke(_), .. }));
        match (&self.lead, self.visibility) {
            (Violation::Broke(_), _) => Standing::Broke,
            (_, Visibility::WithoutOptimiser | Visibility::InIr) => Standing::Latent,
            // It is worse if they go wrong too.
            _ if self.has_right_values() => Standing::Latent,
            (Violation::NewlyRefused(_), _) => Standing::Refused,
            _ if run_broke => Standing::Broke,
            _ => Standing::Wrong,
        }
    }

    /// What a command must do to show it.
    pub fn demonstration(&self) -> Demonstration {
        let stage = if self.blame == Blame::Lowering { Stage::Lowered } else { Stage::Optimised };
        match (self.visibility, &self.lead) {
            (Visibility::InRun, _) => Demonstration::Stage(Stage::Run),
            (Visibility::WithoutOptimiser, _) => Demonstration::Stage(Stage::RunUnoptimised),
            (Visibility::InIr, Violation::Broke(_)) => Demonstration::Stage(stage),
            // This leaves no value undefined, so a verifier need not mind it.
            (Visibility::InIr, Violation::Ssa(ssa::Defect { rule: ssa::Rule::PhiInputRepeated { .. }, .. })) => {
                Demonstration::Listing(stage)
            }
            (Visibility::InIr, _) => Demonstration::Verifier(stage),
        }
    }

    /// What happened, in words that are the same in every run.
    pub fn outcome(&self) -> String {
        let run = self.shown.as_ref().or(self.wrong.as_ref()).filter(|_| self.visibility != Visibility::InIr);
        let Some(Run { output, ending }) = run else {
            return match self.visibility {
                Visibility::InIr => format!("runs right, but breaks a rule of the {} oracle", self.lead.oracle()),
                _ => self.lead.to_string(),
            };
        };
        match ending {
            // The output of an endless loop depends on where it is cut off.
            Ending::Endless => "endless loop".to_owned(),
            Ending::Broke(Breakage::Panic { file: Some(file), .. }) => format!("panic in {file}"),
            Ending::Broke(Breakage::Internal { invariant, .. }) => format!("internal error: {invariant}"),
            Ending::Broke(Breakage::InvalidIr { gist, .. }) => format!("invalid LLVM IR: {gist}"),
            Ending::Broke(_) => ending.to_string(),
            _ if output.len() > MAX_QUOTED => {
                let hash = xxhash_rust::xxh3::xxh3_64(output.trim_end().as_bytes()) >> 16;
                format!("{ending}; prints {} bytes with hash {hash:012x}", output.len())
            }
            _ => format!("{ending}; prints {}", output.lines().collect::<Vec<_>>().join(" | ")),
        }
    }
}
