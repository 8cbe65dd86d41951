//! Where in its MIR a program goes wrong.

use hakofuzz_ir::BlockId;
use hakofuzz_ir::analysis::Cfg;
use hakofuzz_ir::mir::Module;
use hakofuzz_judge::Failure;
use hakofuzz_lang::Case;
use hakofuzz_oracles::{Place, Violation};

use crate::first_wrong;
use crate::ssa_slip::Join;

/// The broken rule of a failure's MIR, or else its first wrong value.
pub(crate) struct Fault {
    /// The first wrong value, in the language's terms.
    pub first_wrong: Option<String>,
    /// Where it comes from, and the block that reads it.
    pub place: Option<(Place, BlockId)>,
    /// The kind of the edge there.
    pub edge: Option<Edge>,
}

impl Fault {
    /// None if the failure has no MIR.
    pub fn of(case: &Case, failure: &Failure) -> Option<Self> {
        let mir = failure.mir.as_ref()?;
        let runs_wrongly = failure.wrong.is_some() && case.is_evaluated();
        let parting = if runs_wrongly { first_wrong::find(case, mir, failure.phi_order) } else { None };
        let broken = failure.violations().find_map(Violation::place);
        let place = broken.map(|place| (place, place.block)).or(parting.as_ref().and_then(|parting| parting.place));
        let edge = place.and_then(|(place, _)| Edge::at(mir, place));
        Some(Self { first_wrong: parting.map(|parting| parting.text), place, edge })
    }
}

/// A kind of edge of the control flow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum Edge {
    #[strum(to_string = "into a loop")]
    LoopEntry,
    #[strum(to_string = "to the next iteration")]
    Back,
    #[strum(to_string = "out of a loop")]
    LoopExit,
    #[strum(to_string = "into a merge")]
    Merge,
}

impl Edge {
    /// The kind of the edge of a place, if it has one.
    fn at(mir: &Module, place: Place) -> Option<Self> {
        let (function, from) = (mir.functions.get(place.function.index())?, place.from?);
        let cfg = Cfg::of(function);
        Some(match Join::at(function, &cfg, place.block) {
            Join::Header if cfg.latches(place.block).any(|latch| latch == from) => Self::Back,
            Join::Header => Self::LoopEntry,
            Join::Exit => Self::LoopExit,
            Join::Merge => Self::Merge,
        })
    }
}
