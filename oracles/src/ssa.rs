//! SSA: blocks are well formed, each value has one definition, that definition dominates each use, and a PHI has
//! exactly one input for each predecessor.
//!
//! A PHI's input counts as used at the end of the block that it comes from. Unreachable blocks never run, so
//! nothing in them is checked, and a PHI may have an input for an edge out of one or not.

use hakofuzz_core::Trap;
use hakofuzz_ir::analysis::Cfg;
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, FunctionId, Op, PhiInput, ValueId};

use crate::Place;

/// The rules. Values and blocks go by the numbers that listings show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// A block must end in a jump, branch or return.
    #[error("the block does not end in a terminator")]
    NoTerminator,
    /// Nothing may follow a terminator.
    #[error("instructions follow a terminator")]
    EarlyTerminator,
    /// PHIs stand at the top of a block, and not in the entry block.
    #[error("PHI %{0} is not at the top of a block with predecessors")]
    MisplacedPhi(u32),
    /// A value has one definition.
    #[error("%{0} is defined twice")]
    DefinedTwice(u32),
    /// The same, for the PHI of a loop header.
    #[error("header PHI %{0} is defined twice")]
    HeaderPhiDefinedTwice(u32),
    /// A value that is used has a definition.
    #[error("%{0} is used and never defined")]
    NeverDefined(u32),
    /// A definition dominates each use.
    #[error("%{0} is used where its definition does not dominate")]
    UseNotDominated(u32),
    /// A definition dominates each edge on which a PHI takes it.
    #[error("PHI %{phi} takes %{input} from bb{from}, which its definition does not dominate")]
    PhiInputNotDominated {
        /// The PHI's value.
        phi: u32,
        /// The value that it takes.
        input: u32,
        /// The block that the edge comes from.
        from: u32,
    },
    /// A PHI has an input for each reachable predecessor.
    #[error("PHI %{phi} has no input for the edge from bb{from}")]
    PhiInputMissing {
        /// The PHI's value.
        phi: u32,
        /// The block that the edge comes from.
        from: u32,
    },
    /// A PHI has inputs only for predecessors.
    #[error("PHI %{phi} has an input from bb{from}, which is not a predecessor")]
    PhiInputWithoutEdge {
        /// The PHI's value.
        phi: u32,
        /// The block that the edge comes from.
        from: u32,
    },
    /// A PHI has one input for a predecessor.
    #[error("PHI %{phi} has two inputs from bb{from}")]
    PhiInputRepeated {
        /// The PHI's value.
        phi: u32,
        /// The block that the edge comes from.
        from: u32,
    },
}

impl Rule {
    /// Whether it is about the value, or the edge, at which a run stops with `trap`.
    pub fn explains(self, trap: Trap) -> bool {
        match (self, trap) {
            (Self::NeverDefined(value) | Self::UseNotDominated(value), Trap::Undefined(read)) => value == read,
            (Self::PhiInputNotDominated { phi, input, .. }, Trap::Undefined(read)) => phi == read || input == read,
            (
                Self::PhiInputMissing { phi, .. }
                | Self::PhiInputWithoutEdge { phi, .. }
                | Self::PhiInputRepeated { phi, .. },
                Trap::Undefined(read),
            ) => phi == read,
            (Self::PhiInputMissing { .. }, Trap::Malformed) => true,
            _ => false,
        }
    }
}

/// A rule that is broken at one place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{function}, bb{block}: {rule}")]
pub struct Defect {
    /// The rule.
    pub rule: Rule,
    /// The place.
    pub place: Place,
    /// The name of its function.
    pub function: String,
    /// The number of its block.
    pub block: u32,
}

/// Where a value is defined. Parameters have position 0, and instructions count from 1.
#[derive(Debug, Clone, Copy)]
struct Definition {
    block: BlockId,
    position: u32,
}

/// The oracle, with tables that it reuses from one function to the next.
#[derive(Debug, Default)]
pub struct Checker {
    cfg: Cfg,
    definitions: Vec<Option<Definition>>,
    /// For each block, the number of the last PHI that had an input from it.
    seen: Vec<u32>,
    broken: Vec<(Rule, BlockId, Option<BlockId>)>,
}

/// Checks every function of a module.
pub fn check(module: &Module) -> Vec<Defect> {
    Checker::default().check(module)
}

impl Checker {
    /// Checks every function of a module.
    pub fn check(&mut self, module: &Module) -> Vec<Defect> {
        let mut violations = Vec::new();
        for id in (0..module.functions.len() as u32).map(FunctionId) {
            violations.extend(self.check_one(module, id));
        }
        violations
    }

    /// Checks one function of a module.
    pub fn check_one(&mut self, module: &Module, id: FunctionId) -> impl Iterator<Item = Defect> {
        let function = &module.functions[id.index()];
        self.cfg.compute(function);
        self.define(function);
        self.uses(function);
        self.broken.drain(..).map(move |(rule, block, from)| Defect {
            rule,
            place: Place { function: id, block, from },
            function: module.texts[function.name].to_owned(),
            block: function.block_number(block),
        })
    }

    fn define(&mut self, function: &Function) {
        let Self { cfg, definitions, broken, .. } = self;
        definitions.clear();
        definitions.resize(function.value_count as usize, None);
        let mut define = |value: ValueId, here: Definition| {
            let Some(slot) = definitions.get_mut(value.index()) else { return };
            let Some(earlier) = *slot else {
                *slot = Some(here);
                return;
            };
            let is_header_phi = |Definition { block, position }| {
                function[block]
                    .get((position as usize).wrapping_sub(1))
                    .is_some_and(|inst| matches!(inst.op, Op::Phi(_)))
                    && cfg.is_header(block)
            };
            let rule = if is_header_phi(earlier) || is_header_phi(here) {
                Rule::HeaderPhiDefinedTwice
            } else {
                Rule::DefinedTwice
            };
            broken.push((rule(function.value_number(value)), here.block, None));
        };
        function.params.iter().for_each(|&param| define(param, Definition { block: function.entry, position: 0 }));
        for &block in cfg.reverse_postorder() {
            for (position, inst) in (1..).zip(&function[block]) {
                if let Some(dst) = inst.dst {
                    define(dst, Definition { block, position });
                }
            }
        }
    }

    fn uses(&mut self, function: &Function) {
        self.seen.clear();
        self.seen.resize(function.blocks.len(), 0);
        let mut phis = 0;
        for rank in 0..self.cfg.reverse_postorder().len() {
            let block = self.cfg.reverse_postorder()[rank];
            let insts = &function[block];
            let mut at_top = block != function.entry;
            for (position, inst) in (1..).zip(insts) {
                if let Op::Phi(inputs) = inst.op {
                    let phi = function.value_number(inst.dst.unwrap_or_default());
                    if !at_top {
                        self.broken.push((Rule::MisplacedPhi(phi), block, None));
                    }
                    phis += 1;
                    self.phi(function, block, phi, &function.inputs[inputs], phis);
                    continue;
                }
                at_top = false;
                inst.op.operands(&function.lists, |value| {
                    if let Some(rule) = self.unavailable(function, value, block, position, Rule::UseNotDominated) {
                        self.broken.push((rule, block, None));
                    }
                });
                if inst.op.is_terminator() && position as usize != insts.len() {
                    self.broken.push((Rule::EarlyTerminator, block, None));
                }
            }
            if insts.last().is_none_or(|inst| !inst.op.is_terminator()) {
                self.broken.push((Rule::NoTerminator, block, None));
            }
        }
    }

    fn phi(&mut self, function: &Function, block: BlockId, phi: u32, inputs: &[PhiInput], serial: u32) {
        for &PhiInput { from, value } in inputs {
            let source = function.block_number(from);
            let rule = if !self.cfg.has_edge(from, block) {
                Some(Rule::PhiInputWithoutEdge { phi, from: source })
            } else if std::mem::replace(&mut self.seen[from.index()], serial) == serial {
                Some(Rule::PhiInputRepeated { phi, from: source })
            } else if self.cfg.is_reachable(from) {
                self.unavailable(function, value, from, u32::MAX, |input| Rule::PhiInputNotDominated {
                    phi,
                    input,
                    from: source,
                })
            } else {
                None
            };
            if let Some(rule) = rule {
                self.broken.push((rule, block, Some(from)));
            }
        }
        // One missing edge is named for each PHI, so that the report stays as small as the function.
        let mut predecessors = self.cfg.predecessors(block).iter().take_while(|&&from| self.cfg.is_reachable(from));
        if let Some(&from) = predecessors.find(|from| self.seen[from.index()] != serial) {
            self.broken.push((Rule::PhiInputMissing { phi, from: function.block_number(from) }, block, Some(from)));
        }
    }

    /// The rule that using `value` at a place would break.
    #[inline]
    fn unavailable(
        &self,
        function: &Function,
        value: ValueId,
        block: BlockId,
        position: u32,
        not_dominated: impl FnOnce(u32) -> Rule,
    ) -> Option<Rule> {
        let Some(&Some(definition)) = self.definitions.get(value.index()) else {
            return Some(Rule::NeverDefined(function.value_number(value)));
        };
        let dominates = match definition.block == block {
            true => definition.position < position,
            false => self.cfg.dominates(definition.block, block),
        };
        (!dominates).then(|| not_dominated(function.value_number(value)))
    }
}
