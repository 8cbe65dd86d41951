//! What one run of a seed shows about its variables, fields and methods, so that mutations can fit their types.

use cranelift_entity::SecondaryMap;
use hakofuzz_core::{Caveat, Heap, Limits, Trap, Type, Value};
use hakofuzz_lang::{BlockId, Evaluator, Expr, ExprId, Flow, Hooks, MethodId, Program, Stmt, StmtId, VarId};

use crate::kind::{Kind, Member, Signature};

#[derive(Debug, Clone, Default)]
pub(crate) struct Survey {
    /// The type that each variable was last seen to have.
    pub types: SecondaryMap<VarId, Option<Type>>,
    /// The kind of each expression's last value, not counting null and empty collections.
    pub exprs: SecondaryMap<ExprId, Option<Kind>>,
    /// The same for each variable.
    pub vars: SecondaryMap<VarId, Option<Kind>>,
    pub members: Vec<Member>,
    pub signatures: Vec<Signature>,
}

impl Survey {
    /// None unless the program ends normally and rests on nothing doubtful but what is `tolerated`.
    pub fn of(program: &Program, limits: Limits, tolerated: Option<Caveat>) -> Option<Self> {
        let (mut watcher, mut evaluator) = (Watcher { program, survey: Self::default() }, Evaluator::default());
        let ends_normally = evaluator.run(program, &[], limits, &mut watcher).end.is_ok();
        if !ends_normally || evaluator.usage().caveat.is_some_and(|caveat| Some(caveat) != tolerated) {
            return None;
        }
        let mut survey = watcher.survey;
        program.walk_exprs(&mut |expr| _ = survey.note_member(program, expr));
        survey.signatures = program.methods.keys().filter_map(|method| survey.signature(program, method)).collect();
        Some(survey)
    }

    fn note_member(&mut self, program: &Program, expr: ExprId) -> Option<()> {
        let (holder, name, value) = match program[expr] {
            Expr::Field(holder, name) => (holder, name, expr),
            Expr::SetField(holder, name, value) => (holder, name, value),
            _ => return None,
        };
        let (class, kind) = (self.exprs[holder]?.class()?, self.exprs[value]?);
        if !self.members.iter().any(|known| known.class == class && program[known.name] == program[name]) {
            self.members.push(Member { class, name, kind });
        }
        Some(())
    }

    fn signature(&self, program: &Program, method: MethodId) -> Option<Signature> {
        let is_root = program.entry == Some(method) || hakofuzz_lang::Invocation::packaged_in(program) == Some(method);
        let params = program[program[method].params].iter().map(|&param| self.vars[param]).collect::<Option<_>>()?;
        let last = program.block(program[method].body).last().map(|&last| program[last]);
        let result = if let Some(Stmt::Return(Some(value))) = last { self.exprs[value] } else { None };
        (!is_root).then_some(Signature { method, params, result })
    }
}

struct Watcher<'a> {
    program: &'a Program,
    survey: Survey,
}

impl Watcher<'_> {
    fn see(&mut self, var: VarId, frame: &[Value]) {
        self.survey.types[var] = Some(frame[self.program[var].slot as usize].ty());
    }

    /// A collection goes by its first item, down to `levels` of them.
    fn kind_of(&self, value: Value, heap: &Heap, levels: u8) -> Option<Kind> {
        let first = match value {
            Value::Null => return None,
            Value::Object(object) => {
                let name = heap.str(heap.class_of(object));
                let mut boxes = self.program.boxes.iter();
                let (class, decl) = boxes.find(|(_, decl)| &self.program[decl.name] == name)?;
                return (!decl.form.is_static()).then(|| Kind::instance(class));
            }
            Value::Array(array) => *heap.array(array).first()?,
            Value::Map(map) => heap.entries(map).next()?.1,
            plain => return Some(plain.ty().into()),
        };
        self.kind_of(first, heap, levels.checked_sub(1)?)?.inside(value.ty())
    }
}

impl Hooks for Watcher<'_> {
    fn value(&mut self, expr: ExprId, value: Value, heap: &Heap) -> Value {
        if let Some(kind) = self.kind_of(value, heap, 2) {
            self.survey.exprs[expr] = Some(kind);
            if let Expr::Var(var) = self.program[expr] {
                self.survey.vars[var] = Some(kind);
            }
        }
        value
    }

    fn block(&mut self, block: BlockId, frame: &mut [Value]) {
        let program = self.program;
        for method in program.methods.values().filter(|method| method.body == block) {
            program[method.params].iter().for_each(|&param| self.see(param, frame));
        }
    }

    fn leave(&mut self, stmt: StmtId, _: Result<Flow, Trap>, frame: &mut [Value]) {
        if let Stmt::Local(var, _) | Stmt::Assign(var, _) = self.program[stmt] {
            self.see(var, frame);
        }
    }
}
