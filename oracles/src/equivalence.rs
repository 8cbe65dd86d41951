//! Equivalence: the two lowerings give the same MIR, up to a one-to-one renaming of values.

use hakofuzz_core::List;
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, FunctionId, Inst, Op, ValueId};
use rustc_hash::FxHashMap;

use crate::Place;

/// The rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// The allocator changes ids and nothing else.
    #[error("the two lowerings differ in bb{block} of {function}, by more than the names of values")]
    LoweringsDiffer {
        /// The name of the function.
        function: String,
        /// The first block that differs.
        block: u32,
        /// That block in the left module, if it has one.
        place: Option<Place>,
    },
}

/// Reports the first block in which two modules differ.
pub fn check(left: &Module, right: &Module) -> Option<Rule> {
    let nothing = Function::default();
    (0..left.functions.len().max(right.functions.len())).find_map(|index| {
        let [a, b] = [left, right].map(|module| module.functions.get(index).unwrap_or(&nothing));
        let block = first_difference(a, b)?;
        let place =
            (block.index() < a.blocks.len()).then_some(Place { function: FunctionId(index as u32), block, from: None });
        Some(Rule::LoweringsDiffer { function: left.texts[a.name].to_owned(), block: block.0, place })
    })
}

fn first_difference(a: &Function, b: &Function) -> Option<BlockId> {
    let (mut forth, mut back) = (FxHashMap::default(), FxHashMap::default());
    let mut pair = |a: &[ValueId], b: &[ValueId]| {
        a.len() == b.len()
            && a.iter().zip(b).all(|(&a, &b)| *forth.entry(a).or_insert(b) == b && *back.entry(b).or_insert(a) == a)
    };
    if !pair(&a.params, &b.params) || a.blocks.len() != b.blocks.len() || a.entry != b.entry {
        return Some(a.entry);
    }
    let (mut left, mut right) = (Parts::default(), Parts::default());
    a.block_ids().find(|&block| {
        let same = |(&x, &y): (&Inst, &Inst)| {
            left.split(a, x) == right.split(b, y) && left.sources == right.sources && pair(&left.values, &right.values)
        };
        a[block].len() != b[block].len() || !a[block].iter().zip(&b[block]).all(same)
    })
}

/// The values and PHI sources of one instruction.
#[derive(Default)]
struct Parts {
    values: Vec<ValueId>,
    sources: Vec<BlockId>,
}

impl Parts {
    /// Takes them out of an instruction, and gives what is left.
    fn split(&mut self, function: &Function, inst: Inst) -> (bool, Op) {
        self.values.clear();
        self.sources.clear();
        self.values.extend(inst.dst);
        inst.op.operands(&function.lists, |value| self.values.push(value));
        let Op::Phi(inputs) = inst.op else {
            return (inst.dst.is_some(), inst.op.map(|_| ValueId(0), |_| List::EMPTY));
        };
        self.values.extend(function.inputs[inputs].iter().map(|input| input.value));
        self.sources.extend(function.inputs[inputs].iter().map(|input| input.from));
        (inst.dst.is_some(), Op::Phi(List::EMPTY))
    }
}
