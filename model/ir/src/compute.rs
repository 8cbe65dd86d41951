//! What the instructions that MIR and JoinIR share compute.

use hakofuzz_core::{Heap, Pool, Trap, Value};
use smallvec::SmallVec;

use crate::{Op, ValueId};

impl Op {
    /// Runs an operation that neither calls nor moves control.
    #[inline(always)]
    pub(crate) fn compute(
        &self,
        lists: &Pool<ValueId>,
        regs: &[Option<Value>],
        heap: &mut Heap,
    ) -> Result<Value, Trap> {
        match *self {
            Self::Const(value) => Ok(value),
            Self::Copy(a) => read(regs, a),
            Self::Unary(op, a) => heap.unary(op, read(regs, a)?),
            Self::Binary(op, a, b) => heap.binary(op, read(regs, a)?, read(regs, b)?),
            Self::Select(condition, a, b) => read(regs, if read(regs, condition)?.truth()? { a } else { b }),
            Self::NewArray => heap.new_array(&[]),
            Self::Builtin(builtin, args) => heap.builtin(builtin, &read_all(regs, &lists[args])?),
            Self::Print(a) => heap.print(read(regs, a)?).map(|()| Value::Null),
            Self::Touch(_) => Ok(Value::Null),
            _ => self.compute_on_boxes(lists, regs, heap),
        }
    }

    /// The rest of [`Self::compute`], kept out of the interpreters' loops, which the built-in lowerings keep busy.
    #[cold]
    fn compute_on_boxes(&self, lists: &Pool<ValueId>, regs: &[Option<Value>], heap: &mut Heap) -> Result<Value, Trap> {
        match *self {
            Self::NewCore(class, args) => heap.new_core(class, &read_all(regs, &lists[args])?),
            Self::NewObject(class, args) => read_all(regs, &lists[args]).and_then(|_| heap.new_object(class)),
            Self::GetField(a, name) => heap.field(read(regs, a)?, name),
            Self::SetField(a, name, b) => heap.set_field(read(regs, a)?, name, read(regs, b)?).map(|()| Value::Null),
            Self::IsType(a, name) => Ok(Value::Bool(heap.is_type(read(regs, a)?, name))),
            Self::Cast(a, name) => heap.cast(read(regs, a)?, name),
            Self::Unknown(..) => Err(Trap::UnknownOp),
            _ => Err(Trap::Malformed),
        }
    }
}

#[inline(always)]
pub(crate) fn read(regs: &[Option<Value>], id: ValueId) -> Result<Value, Trap> {
    match regs.get(id.index()) {
        Some(&Some(value)) => Ok(value),
        _ => Err(Trap::Undefined(id.0)),
    }
}

#[inline]
pub(crate) fn read_all(regs: &[Option<Value>], ids: &[ValueId]) -> Result<SmallVec<Value, 4>, Trap> {
    let mut values = SmallVec::new();
    for &id in ids {
        values.push(read(regs, id)?);
    }
    Ok(values)
}
