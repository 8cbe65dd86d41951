//! User boxes for the stand-in, whose lowering has none.
//!
//! Before lowering, `me` becomes a parameter, and each operation on an instance a call of a marker method. Afterwards
//! those calls become MIR's own operations. A method is found by its name alone, so each must have its own.

use hakofuzz::ir::mir::Module;
use hakofuzz::ir::{FunctionId, Inst, Op};
use hakofuzz::lang::{BoxForm, CallForm, Expr, MethodId, MethodKind, Program};
use hakofuzz::runtime::{Builtin, List, Text};

#[derive(Clone, Copy)]
enum Marker {
    Get(Text),
    Set(Text),
    /// The name of the box, and its `birth`.
    New(Text, Option<MethodId>),
}

/// A program without boxes, and what each method after the original's stands for.
pub struct Unboxed {
    pub program: Program,
    markers: Vec<Marker>,
}

impl Unboxed {
    pub fn of(original: &Program) -> anyhow::Result<Self> {
        for (id, method) in original.methods.iter().filter(|(_, method)| original[method.owner].form == BoxForm::Plain)
        {
            let name = &original[method.name];
            let is_namesake = |other: MethodId| other != id && &original[original[other].name] == name;
            let is_ambiguous = Builtin::named(name).is_some() || original.methods.keys().any(is_namesake);
            anyhow::ensure!(method.kind != MethodKind::Initialiser, "it takes no field initialisers");
            anyhow::ensure!(method.kind == MethodKind::Birth || !is_ambiguous, "it takes no methods of one name");
        }
        let mut unboxed = Self { program: original.clone(), markers: Vec::new() };
        for (id, method) in original.methods.iter() {
            let program = &mut unboxed.program;
            let has_receiver = original[method.owner].form == BoxForm::Plain && original.entry != Some(id);
            program[id].kind = MethodKind::Named;
            let me = has_receiver.then(|| program.add_var(id, method.name));
            program[id].params = program.var_lists.add(me.into_iter().chain(original[method.params].iter().copied()));
            original.walk_exprs_in(method.body, &mut |expr| {
                unboxed.program[expr] = match (original[expr], me) {
                    (Expr::Me, Some(me)) => Expr::Var(me),
                    (other, _) => unboxed.without_box(original, other),
                }
            });
        }
        for decl in unboxed.program.boxes.values_mut() {
            (decl.form, decl.fields) = (BoxForm::Static, List::EMPTY);
        }
        Ok(unboxed)
    }

    fn without_box(&mut self, original: &Program, expr: Expr) -> Expr {
        let (marker, args) = match expr {
            Expr::Field(receiver, name) => (Marker::Get(name), self.program.expr_lists.add([receiver])),
            Expr::SetField(receiver, name, value) => {
                (Marker::Set(name), self.program.expr_lists.add([receiver, value]))
            }
            Expr::New(class, args) => {
                let is_birth = |id: &MethodId| (original[*id].owner, original[*id].kind) == (class, MethodKind::Birth);
                (Marker::New(original[class].name, original.methods.keys().find(is_birth)), args)
            }
            Expr::Method(name, args) => {
                let named = original.methods.keys().find(|&id| original[original[id].name] == original[name]);
                return named.map_or(expr, |method| Expr::Call(method, args, CallForm::Qualified));
            }
            _ => return expr,
        };
        self.markers.push(marker);
        let owner = original.boxes.keys().next().expect("a method has a box");
        Expr::Call(self.program.add_method(owner, "marker"), args, CallForm::Qualified)
    }

    /// The MIR of the original, from that of the program without boxes.
    pub fn restore(&self, original: &Program, lowered: &Module) -> Module {
        let mut mir = lowered.clone();
        mir.functions.clear();
        for (id, lowered) in original.methods.keys().zip(lowered.functions.iter()) {
            let function = mir.functions.add();
            function.clone_from(lowered);
            function.name = mir.texts.add(&original.show_method(id).to_string());
            for block in lowered.block_ids() {
                function[block].clear();
                for &Inst { dst, op } in &lowered[block] {
                    let marked = match op {
                        Op::Call(callee, args) => {
                            callee.index().checked_sub(original.methods.len()).map(|index| (self.markers[index], args))
                        }
                        _ => None,
                    };
                    let insts = match marked.map(|(marker, args)| (marker, &lowered.lists[args])) {
                        Some((Marker::Get(name), args)) => vec![Inst { dst, op: Op::GetField(args[0], name) }],
                        Some((Marker::Set(name), args)) => {
                            vec![Inst { dst: None, op: Op::SetField(args[0], name, args[1]) }]
                        }
                        Some((Marker::New(class, birth), args)) => {
                            let args = function.lists.add(dst.into_iter().chain(args.iter().copied()));
                            let birth =
                                birth.map(|birth| Inst { dst: None, op: Op::Call(FunctionId(birth.as_u32()), args) });
                            [Inst { dst, op: Op::NewObject(class, List::EMPTY) }].into_iter().chain(birth).collect()
                        }
                        None => vec![Inst { dst, op }],
                    };
                    function[block].extend(insts);
                }
            }
        }
        mir
    }
}
