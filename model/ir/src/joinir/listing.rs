//! JoinIR as text for people to read.

use std::fmt::{self, Display};

use super::{ContId, JoinInst, Module};
use crate::{Inst, Op, ValueId, mir};

impl Module {
    /// A function's name. The first three are unique as they are; the others end in their id.
    pub fn name(&self, id: ContId) -> String {
        let role = self[id].role.name();
        if id.0 < 3 { role.to_owned() } else { format!("{role}_{}", id.0) }
    }

    /// The listing of a module that belongs to the program `host`.
    pub fn show(&self, host: &mir::Module) -> impl Display {
        let values = |ids: &[ValueId]| ids.iter().map(|id| format!("v{}", id.0)).collect::<Vec<_>>().join(", ");
        fmt::from_fn(move |f| {
            for (id, function) in (0..).map(ContId).zip(self.functions.iter()) {
                writeln!(f, "{}({}):", self.name(id), values(&function.params))?;
                for &inst in &function.body {
                    let dst = inst.dst().map_or_default(|dst| format!("v{} = ", dst.0));
                    let text = match inst {
                        JoinInst::Compute(Inst { op, .. }) => {
                            let mut operands = Vec::new();
                            op.operands(&self.lists, |operand| operands.push(operand));
                            let callee = match op {
                                Op::Call(callee, _) => format!(" {}", &host.texts[host.functions[callee.index()].name]),
                                _ => String::new(),
                            };
                            format!("{}{callee} {}", op.show_head(&host.texts, &host.unknown), values(&operands))
                        }
                        JoinInst::Jump(target, args, condition) => {
                            let condition = condition.map_or_default(|id| format!("if v{}", id.0));
                            format!("jump {}({}) {condition}", self.name(target), values(&self.lists[args]))
                        }
                        JoinInst::Call(target, args, _) => {
                            format!("call {}({})", self.name(target), values(&self.lists[args]))
                        }
                        JoinInst::Ret(value) => format!("ret {}", values(value.as_slice())),
                    };
                    writeln!(f, "  {dst}{}", text.trim_end())?;
                }
            }
            Ok(())
        })
    }
}
