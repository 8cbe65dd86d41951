//! Regions: no JoinIR id is handed out twice, and under `join-space` each lies in the region of its role.
//!
//! This never looks at merged MIR, whose ids all come from the host function.

use hakofuzz_ir::{Region, ValueId};
use hakofuzz_lowering::{Allocator, Fragment, JoinValueSpace};

/// The rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// An id stands for one parameter, binding or temporary.
    #[error("JoinIR id {0} is handed out twice")]
    HandedOutTwice(u32),
    /// Function parameters and bindings are Param ids.
    #[error("JoinIR id {0} is a parameter or binding, but lies outside 100 to 999")]
    ParamOutsideRegion(u32),
    /// Temporaries are Local ids.
    #[error("JoinIR id {0} is a temporary, but lies outside 1000 to {max}", max = JoinValueSpace::LOCAL_MAX)]
    LocalOutsideRegion(u32),
    /// The ids that the boundary names as inputs and exit values are Param ids.
    #[error("the boundary names JoinIR id {0}, which lies outside 100 to 999")]
    BoundaryOutsideRegion(u32),
}

/// The oracle, with a table that it reuses from one loop to the next.
#[derive(Debug, Default)]
pub struct Checker {
    /// A bit for each id.
    taken: Vec<u64>,
}

impl Checker {
    /// Checks the ids of one loop, appending to `violations`. Gives how many lie in each [`Region`].
    pub fn check(&mut self, fragment: &Fragment, allocator: Allocator, violations: &mut Vec<Rule>) -> [u64; 3] {
        let mut broken = |rule| violations.push(rule);
        let (regional, boundary) = (allocator == Allocator::JoinSpace, &fragment.boundary);
        let mut usage = [0; 3];
        self.taken.clear();
        let mut define = |id: ValueId, is_param: bool| {
            let (word, bit, region) = (id.index() / 64, 1 << (id.0 % 64), Region::of(id.0));
            if self.taken.len() <= word {
                self.taken.resize(word + 1, 0);
            }
            if self.taken[word] & bit != 0 {
                broken(Rule::HandedOutTwice(id.0));
            }
            self.taken[word] |= bit;
            usage[region as usize] += 1;
            if regional && is_param && region != Region::Param {
                broken(Rule::ParamOutsideRegion(id.0));
            } else if regional && !is_param && (region != Region::Local || id.0 > JoinValueSpace::LOCAL_MAX) {
                broken(Rule::LocalOutsideRegion(id.0));
            }
        };
        boundary.condition_bindings.iter().for_each(|binding| define(binding.join_value, true));
        fragment.joinir.definitions(define);

        let exits = boundary.exit_bindings.iter().map(|binding| &binding.join_exit_value);
        let named = boundary.join_inputs.iter().chain(exits);
        named
            .filter(|id| regional && Region::of(id.0) != Region::Param)
            .for_each(|id| broken(Rule::BoundaryOutsideRegion(id.0)));
        usage
    }
}
