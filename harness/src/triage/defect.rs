//! Says what kind of slip a broken SSA rule is, and in which part of a loop it lies.

use hakofuzz_ir::analysis::{Cfg, Structure};
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, PhiInput};
use hakofuzz_oracles::Violation;

pub(super) const RUNS_OFF: &str = "Control runs off the end of a method";
pub(super) const SWAPPED: &str = "The inputs of a PHI are swapped";
/// Whether a value is defined nowhere or on another path, and whether a PHI or an operator uses it, depends on the
/// program more than on the bug.
pub(super) const UNDEFINED: &str = "A value is used where it is not defined";

/// The defect in a few words, which serve as the title of a finding.
pub(super) fn describe(violation: &Violation, mir: &Module) -> Option<String> {
    let place = violation.place?;
    let function = mir.functions.get(place.function.index())?;
    let cfg = Cfg::of(function);
    let structure = Structure::of(function, &cfg);
    let has = |test: fn(&hakofuzz_ir::analysis::Loop, BlockId) -> bool| {
        structure.loops.iter().any(|found| test(found, place.block))
    };
    let part = if has(|found, block| found.header == block) {
        "a loop header"
    } else if has(|found, block| found.exits.iter().any(|&(_, to)| to == block)) {
        "a loop exit"
    } else {
        "a merge"
    };
    Some(match violation.rule {
        "phi-input-not-dominated" if is_swapped(function, &cfg, place.block) => SWAPPED.to_owned(),
        "never-defined" | "use-not-dominated" | "phi-input-not-dominated" => UNDEFINED.to_owned(),
        "no-terminator" => RUNS_OFF.to_owned(),
        "phi-input-missing" => format!("A PHI at {part} has no input for one of its edges"),
        "phi-input-without-edge" => format!("A PHI at {part} has an input for an edge that does not exist"),
        "phi-input-repeated" => "A PHI has two inputs for one edge".to_owned(),
        _ => return None,
    })
}

/// Whether the PHIs of a block would all be sound with their two inputs exchanged.
fn is_swapped(function: &Function, cfg: &Cfg, block: BlockId) -> bool {
    let reaches = |value: &PhiInput, edge: &PhiInput| {
        function.params.contains(&value.value)
            || function.insts().any(|(home, inst)| inst.dst == Some(value.value) && cfg.dominates(home, edge.from))
    };
    let is_header = cfg.predecessors(block).iter().any(|&from| cfg.dominates(block, from));
    let mut phis = function.phis().filter(|&(home, ..)| home == block);
    !is_header && phis.all(|(_, _, inputs)| matches!(inputs, [a, b] if reaches(a, b) && reaches(b, a)))
}
