//! Says what kind of slip a broken SSA rule is, and in which part of a loop it lies.

use hakofuzz_ir::analysis::{Cfg, Structure};
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, PhiInput};
use hakofuzz_oracles::ssa::{Defect, Rule};
use serde::{Deserialize, Serialize};

/// A kind of invalid MIR. Its text serves as the title of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SsaSlip {
    #[strum(to_string = "Control runs off the end of a method")]
    RunsOff,
    #[strum(to_string = "The inputs of a PHI are swapped")]
    Swapped,
    /// Whether a value is defined nowhere or on another path, and whether a PHI or an operator uses it, depends on
    /// the program more than on the bug.
    #[strum(to_string = "A value is used where it is not defined")]
    Undefined,
    #[strum(to_string = "A PHI at {0} has no input for one of its edges")]
    MissingInput(Join),
    #[strum(to_string = "A PHI at {0} has an input for an edge that does not exist")]
    InputWithoutEdge(Join),
    #[strum(to_string = "A PHI has two inputs for one edge")]
    RepeatedInput,
}

/// A block in which paths meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Join {
    #[strum(to_string = "a loop header")]
    Header,
    #[strum(to_string = "a loop exit")]
    Exit,
    #[strum(to_string = "a merge")]
    Merge,
}

impl SsaSlip {
    pub fn all() -> impl Iterator<Item = Self> {
        let at_joins =
            [Join::Header, Join::Exit, Join::Merge].map(|at| [Self::MissingInput(at), Self::InputWithoutEdge(at)]);
        [Self::RunsOff, Self::Swapped, Self::Undefined, Self::RepeatedInput].into_iter().chain(at_joins.concat())
    }

    pub fn of(defect: &Defect, mir: &Module) -> Option<Self> {
        let (function, block) = (mir.functions.get(defect.place.function.index())?, defect.place.block);
        let cfg = Cfg::of(function);
        let join = || Join::at(function, &cfg, block);
        Some(match defect.rule {
            Rule::PhiInputNotDominated { .. } if is_swapped(function, &cfg, block) => Self::Swapped,
            Rule::NeverDefined(_) | Rule::UseNotDominated(_) | Rule::PhiInputNotDominated { .. } => Self::Undefined,
            Rule::NoTerminator => Self::RunsOff,
            Rule::PhiInputMissing { .. } => Self::MissingInput(join()),
            Rule::PhiInputWithoutEdge { .. } => Self::InputWithoutEdge(join()),
            Rule::PhiInputRepeated { .. } => Self::RepeatedInput,
            Rule::EarlyTerminator | Rule::MisplacedPhi(_) | Rule::DefinedTwice(_) | Rule::HeaderPhiDefinedTwice(_) => {
                return None;
            }
        })
    }
}

impl Join {
    /// What a block is to the loops of its function.
    pub fn at(function: &Function, cfg: &Cfg, block: BlockId) -> Self {
        if cfg.is_header(block) {
            Self::Header
        } else if Structure::of(function, cfg).loops.iter().flat_map(|found| &found.exits).any(|&(_, to)| to == block) {
            Self::Exit
        } else {
            Self::Merge
        }
    }
}

/// Whether the PHIs of a block would all be sound with their two inputs exchanged.
fn is_swapped(function: &Function, cfg: &Cfg, block: BlockId) -> bool {
    let reaches = |value: &PhiInput, edge: &PhiInput| {
        function.params.contains(&value.value)
            || function.insts().any(|(home, inst)| inst.dst == Some(value.value) && cfg.dominates(home, edge.from))
    };

    let mut phis = function.phis().filter(|&(home, ..)| home == block);
    !cfg.is_header(block) && phis.all(|(_, _, inputs)| matches!(inputs, [a, b] if reaches(a, b) && reaches(b, a)))
}
