//! Type propagation to a fixed point. No fixed number of rounds is enough, since a chain of PHIs has any length.

use std::fmt;

use hakofuzz_core::{BinOp, Builtin, CoreBox, Type, UnOp, Value};

use crate::mir::Function;
use crate::{BlockId, Inst, Op, ValueId};

const TYPES: [Type; 8] =
    [Type::Null, Type::Bool, Type::Int, Type::Str, Type::Array, Type::Float, Type::Map, Type::Object];

/// The types that a value is known to take, and whether it may also take others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TypeSet {
    known: u8,
    open: bool,
}

impl TypeSet {
    const OPEN: Self = Self { known: 0, open: true };

    fn only(ty: Type) -> Self {
        Self { known: 1 << ty as u8, open: false }
    }

    fn union(self, other: Self) -> Self {
        Self { known: self.known | other.known, open: self.open || other.open }
    }

    /// The part of it on which arithmetic does not fail.
    fn numbers(self) -> Self {
        Self { known: self.known & (Self::only(Type::Int).known | Self::only(Type::Float).known), ..self }
    }

    fn has(self, ty: Type) -> bool {
        self.known & (1 << ty as u8) != 0
    }

    fn known(self) -> impl Iterator<Item = Type> {
        TYPES.into_iter().filter(move |&ty| self.has(ty))
    }

    /// The one type that the value always has.
    pub fn exact(self) -> Option<Type> {
        self.known().next().filter(|&ty| self == Self::only(ty))
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unknown = (self.open || self.known == 0).then(|| "unknown".to_owned());
        f.write_str(&self.known().map(|ty| ty.to_string()).chain(unknown).collect::<Vec<_>>().join("|"))
    }
}

/// An instruction whose types do not fit together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// Its block.
    pub block: BlockId,
    /// The instruction.
    pub inst: Inst,
    /// What does not fit.
    pub reason: String,
}

/// The types of a function's values.
#[derive(Debug, Clone)]
pub struct Types {
    sets: Vec<TypeSet>,
    /// Whether the function has a float constant. Without one, numbers from outside are taken for integers.
    has_floats: bool,
}

impl Types {
    /// Propagates types from constants and operators through Copies, Selects and PHIs.
    pub fn of(function: &Function) -> Self {
        let has_floats = function.insts().any(|(_, inst)| matches!(inst.op, Op::Const(Value::Float(_))));
        let mut types = Self { sets: vec![TypeSet::default(); function.value_count as usize], has_floats };
        // A PHI counts as a Copy from each input, so that one changed input does not cost a pass over all.
        let mut rules = Vec::new();
        for (_, inst) in function.insts() {
            match (inst.dst, inst.op) {
                (Some(dst), Op::Phi(inputs)) => {
                    rules.extend(function.inputs[inputs].iter().map(|input| (dst, Op::Copy(input.value))));
                }
                (dst, op) => rules.extend(dst.map(|dst| (dst, op))),
            }
        }
        let mut users = vec![Vec::new(); types.sets.len()];
        for (index, (_, op)) in rules.iter().enumerate() {
            op.operands(&function.lists, |operand| {
                users.get_mut(operand.index()).into_iter().for_each(|list| list.push(index))
            });
        }
        function.params.iter().for_each(|param| types.sets[param.index()] = TypeSet::OPEN);
        let mut pending: Vec<_> = (0..rules.len()).rev().collect();
        while let Some(index) = pending.pop() {
            let (dst, op) = rules[index];
            let wider = types.get(dst).union(types.result(op));
            if std::mem::replace(&mut types.sets[dst.index()], wider) != wider {
                pending.extend(&users[dst.index()]);
            }
        }
        types
    }

    /// The types of a value.
    pub fn get(&self, value: ValueId) -> TypeSet {
        self.sets.get(value.index()).copied().unwrap_or_default()
    }

    /// The merges of different types, and the operators that can only fail.
    pub fn conflicts(&self, function: &Function) -> Vec<Conflict> {
        let reason = |inst: Inst| match inst.op {
            Op::Phi(_) | Op::Select(..) => {
                let merged = self.get(inst.dst?);
                (merged.known.count_ones() > 1).then(|| format!("merges {merged}"))
            }
            Op::Binary(op, a, b) => {
                let (a, b) = (self.get(a).exact()?, self.get(b).exact()?);
                binary(op, a, b).is_none().then(|| format!("`{}` on {a} and {b}", op.symbol()))
            }
            Op::Unary(op @ (UnOp::Neg | UnOp::BitNot), a) => {
                let fits = |ty| ty == Type::Int || (ty == Type::Float && op == UnOp::Neg);
                self.get(a).exact().filter(|&ty| !fits(ty)).map(|ty| format!("`{}` on {ty}", op.symbol()))
            }
            Op::Unary(UnOp::Not, a) | Op::Branch(a, ..) => {
                let ty =
                    self.get(a).exact().filter(|ty| matches!(ty, Type::Null | Type::Array | Type::Map | Type::Object));
                ty.map(|ty| format!("{ty} as a condition"))
            }
            _ => None,
        };
        function.insts().filter_map(|(block, inst)| Some(Conflict { block, inst, reason: reason(inst)? })).collect()
    }

    fn result(&self, op: Op) -> TypeSet {
        let only = TypeSet::only;
        match op {
            Op::Const(value) => only(value.ty()),
            Op::Copy(a) | Op::Cast(a, _) => self.get(a),
            Op::Select(_, a, b) => self.get(a).union(self.get(b)),
            Op::Unary(UnOp::Not, _) => only(Type::Bool),
            Op::Unary(UnOp::Neg, a) if self.has_floats => self.get(a).numbers(),
            Op::Binary(BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, a, b) if self.has_floats => {
                self.get(a).numbers().union(self.get(b).numbers())
            }
            Op::Unary(..) => only(Type::Int),
            Op::Binary(op @ (BinOp::Add | BinOp::And | BinOp::Or), a, b) => {
                let (a, b) = (self.get(a), self.get(b));
                let joins = op == BinOp::Add && (a.has(Type::Str) || b.has(Type::Str));
                let open = (a.open && !(joins && b.has(Type::Str))) || (b.open && !(joins && a.has(Type::Str)));
                let pairs = a.known().flat_map(|a| b.known().filter_map(move |b| binary(op, a, b)));
                pairs.chain(joins.then_some(Type::Str)).map(only).fold(TypeSet { known: 0, open }, TypeSet::union)
            }
            Op::Binary(op, ..) => only(if op.is_comparison() { Type::Bool } else { Type::Int }),
            Op::NewArray | Op::NewCore(CoreBox::ArrayBox, _) => only(Type::Array),
            Op::NewCore(CoreBox::MapBox, _) => only(Type::Map),
            Op::NewCore(CoreBox::StringBox, _) => only(Type::Str),
            Op::NewCore(CoreBox::IntegerBox, _) => only(Type::Int),
            Op::NewCore(CoreBox::BoolBox, _) | Op::IsType(..) => only(Type::Bool),
            Op::NewObject(..) => only(Type::Object),
            Op::Builtin(builtin, _) => Builtin::result(builtin).map_or(TypeSet::OPEN, only),
            _ => TypeSet::OPEN,
        }
    }
}

/// The type of a binary operation, or none if it traps.
fn binary(op: BinOp, a: Type, b: Type) -> Option<Type> {
    use Type::{Bool, Float, Int, Null, Str};
    match (op, a, b) {
        (BinOp::Eq | BinOp::Ne, ..) => Some(Bool),
        (_, Int, Int) | (_, Str, Str) | (_, Float, Float) if op.is_comparison() => Some(Bool),
        (_, Int, Int) => Some(Int),
        (BinOp::Add, Int, Float) | (BinOp::Add, Float, Int) => Some(Float),
        (BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, Float, Float) => Some(Float),
        (_, Null, _) | (_, _, Null) => None,
        (BinOp::Add, Str, _) | (BinOp::Add, _, Str) => Some(Str),
        (BinOp::And | BinOp::Or, Bool, Bool) => Some(Bool),
        _ => None,
    }
}
