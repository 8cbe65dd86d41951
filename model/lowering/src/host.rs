//! The host builder: lowers methods to MIR, and sends each outermost loop through the JoinIR pipeline.

use hakofuzz_core::{BinOp, List, Recycler, Type, Value};
use hakofuzz_ir::joinir::Role;
use hakofuzz_ir::mir::{self, Builder, Label};
use hakofuzz_ir::{FunctionId, Op, ValueId};
use hakofuzz_lang::features::Feature;
use hakofuzz_lang::{MethodId, Program, StmtId};

use crate::allocator::Ids;
use crate::faults::{Fault, Injector};
use crate::fragment::Scratch;
use crate::merge::Merger;
use crate::walker::{Emitter, Names, Walker};
use crate::{Allocator, Analysis, Fragment, SpaceError};

/// Everything that a lowering made of one program.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lowered {
    /// The allocator of the JoinIR ids.
    pub allocator: Allocator,
    /// The MIR, with a function for each method, in the same order.
    pub mir: mir::Module,
    /// The outermost loops that control can reach, in source order.
    pub fragments: Recycler<Fragment>,
}

/// Why a program was not lowered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LowerError {
    /// It uses something beyond the core subset.
    #[error("the built-in lowerings do not take {}", <&str>::from(.0))]
    BeyondCore(Feature),
    /// One loop fills a region of JoinValueSpace.
    #[error(transparent)]
    Space(#[from] SpaceError),
}

/// Lowers programs, reusing its tables from one to the next.
#[derive(Debug, Default)]
pub struct Lowerer {
    lowered: Lowered,
    injector: Injector,
    builder: Builder,
    names: Names,
    scratch: Scratch,
    merger: Merger,
}

impl Lowerer {
    /// A lowerer, with one historical fault or none.
    pub fn new(allocator: Allocator, fault: Option<&'static Fault>) -> Self {
        let lowered = Lowered { allocator, ..Lowered::default() };
        Self { lowered, injector: Injector::new(fault, allocator), ..Self::default() }
    }

    /// The products of the last [`Lowerer::lower`], complete only if that succeeded.
    pub fn lowered(&self) -> &Lowered {
        &self.lowered
    }

    /// The same, by value.
    pub fn into_lowered(self) -> Lowered {
        self.lowered
    }

    /// Lowers a program.
    pub fn lower(&mut self, program: &Program, analysis: &Analysis) -> Result<(), LowerError> {
        if let Some(feature) = analysis.beyond_core {
            return Err(LowerError::BeyondCore(feature));
        }
        let rescoped = self.injector.scopes(program);
        let (program, analysis) =
            rescoped.as_ref().map_or((program, analysis), |(program, analysis)| (program, analysis));
        let Lowered { allocator, mir, fragments } = &mut self.lowered;
        mir.functions.clear();
        mir.texts.copy_from(&program.texts);
        mir.entry = program.entry.map(|entry| FunctionId(entry.as_u32()));
        fragments.clear();
        self.names.start(program);
        self.scratch.names.start(program);

        for (id, method) in program.methods.iter() {
            let first_fragment = fragments.len();
            self.builder.start();
            self.names.visible.clear();
            for &param in &program[method.params] {
                let value = self.builder.function.new_value();
                self.builder.function.params.push(value);
                self.names.set(param, value);
                self.names.visible.push(param);
            }
            let mut out = Host {
                builder: &mut self.builder,
                method: id,
                allocator: *allocator,
                injector: &self.injector,
                fragments,
                scratch: &mut self.scratch,
                merger: &mut self.merger,
                status: Ok(()),
            };
            if program.entry == Some(id)
                && let Some(args) = program.args_param()
            {
                let value = out.array_if_null(self.names.get(args));
                self.names.set(args, value);
            }
            let mut walker = Walker { program, analysis, names: &mut self.names, out, enclosing: None };
            walker.block(method.body);
            if walker.out.is_open() {
                walker.leave(None);
            }
            walker.out.status?;
            self.builder.finish();
            self.builder.function.name = match program.entry == Some(id) {
                true => mir.texts.add("main"),
                false => mir.texts.add_fmt(format_args!("{}", program.show_method(id))),
            };
            self.injector.mir(&mut self.builder.function, &fragments[first_fragment..], program);
            std::mem::swap(mir.functions.add(), &mut self.builder.function);
        }
        Ok(())
    }
}

struct Host<'a> {
    builder: &'a mut Builder,
    method: MethodId,
    allocator: Allocator,
    injector: &'a Injector,
    fragments: &'a mut Recycler<Fragment>,
    scratch: &'a mut Scratch,
    merger: &'a mut Merger,
    status: Result<(), SpaceError>,
}

impl Host<'_> {
    /// The first value of [`Program::args_param`]. MIR has no parameter names, so the rule is spelled out in code.
    fn array_if_null(&mut self, given: ValueId) -> ValueId {
        let null = self.compute(Op::Const(Value::Null));
        let is_null = self.compute(Op::Binary(BinOp::Eq, given, null));
        let empty = self.compute(Op::NewArray);
        self.compute(Op::Select(is_null, empty, given))
    }
}

impl Emitter for Host<'_> {
    type Label = Label;

    fn is_open(&self) -> bool {
        self.builder.current().is_some()
    }

    #[inline]
    fn compute(&mut self, op: Op) -> ValueId {
        let dst = self.builder.function.new_value();
        self.builder.push(Some(dst), op);
        dst
    }

    fn print(&mut self, value: ValueId) {
        self.builder.push(None, Op::Print(value));
    }

    fn list(&mut self, values: &[ValueId]) -> List<ValueId> {
        self.builder.function.lists.add(values.iter().copied())
    }

    fn hint(&mut self, value: ValueId, ty: Type) {
        self.builder.function.hints.push((value, ty));
    }

    fn label(&mut self, _: Role) -> Label {
        self.builder.label()
    }

    fn jump(&mut self, label: Label, args: impl Iterator<Item = ValueId>, condition: Option<(ValueId, bool)>) {
        match condition {
            Some((value, when)) => self.builder.jump_if(value, when, label, args),
            None => self.builder.jump(label, args),
        }
    }

    fn place(&mut self, label: Label, count: usize, params: &mut Vec<ValueId>) {
        let start = params.len();
        params.extend((0..count).map(|_| self.builder.function.new_value()));
        self.builder.place(label, params[start..].iter().copied(), false);
    }

    fn ret(&mut self, value: ValueId) {
        self.builder.ret(Some(value));
    }

    fn lower_loop(walker: &mut Walker<'_, Self>, stmt: StmtId) {
        let Walker { program, analysis, names, out, .. } = walker;
        let mut ids = Ids::new(out.allocator);
        let fragment = out.fragments.add();
        (fragment.method, fragment.stmt) = (out.method, stmt);
        fragment.plan.copy_from(&analysis.plans[analysis.summary(stmt).plan as usize]);
        out.injector.plan(fragment, program, &names.visible);

        fragment.lower(program, analysis, names, &mut ids, out.scratch);
        out.injector.joinir(fragment, program, &names.visible);
        if ids.check().is_ok() {
            out.merger.merge(out.builder, fragment, &mut ids, |builder, var, value| {
                names.set(var, value);
                builder.function.hints.extend(analysis.types.of(var).map(|ty| (value, ty)));
            });
        }
        out.status = out.status.and(ids.check());
    }
}
