//! Whole programs from the grammar: helpers, and one method that declares, loops and prints.

use hakofuzz_core::{BinOp, List, Type, Value};
use hakofuzz_lang::{BoxForm, BoxId, CallForm, Expr, IfForm, Invocation, MethodId, Program, Stmt};

use crate::Profile;
use crate::builder::{Builder, NameKind};
use crate::exprs::TEXTS;
use crate::kind::Kind;

/// Makes `Main.main` hand over to a method, as [`hakofuzz_lang::Invocation::packaged_in`] describes.
pub(crate) fn add_delegating_main(program: &mut Program, work: MethodId) {
    let owner = program.add_box("Main", BoxForm::Static);
    let main = program.add_method(owner, "main");
    let call = program.exprs.push(Expr::Call(work, List::EMPTY, CallForm::Qualified));
    let stmt = program.stmts.push(Stmt::Return(Some(call)));
    program.set_block(program[main].body, [stmt]);
    program.entry = Some(main);
}

/// Moves the work of `main` to `Work.run`, so that the program can share a process, unless it is there already.
pub(crate) fn package(program: &mut Program) {
    let Some(entry) = program.entry else { return };
    if Invocation::packaged_in(program).is_none() && program[entry].params.is_empty() {
        let owner = program[entry].owner;
        let name = unused_box_name(program, "Work");
        (program[owner].name, program[owner].form) = (program.texts.add(&name), BoxForm::Static);
        program[entry].name = program.texts.add("run");
        add_delegating_main(program, entry);
    }
}

/// The name, with as many underscores after it as keep it from that of a seed's own box.
pub(crate) fn unused_box_name(program: &Program, name: &str) -> String {
    let mut name = name.to_owned();
    while program.boxes.values().any(|decl| program[decl.name] == name) {
        name.push('_');
    }
    name
}

impl Builder<'_, '_> {
    pub fn whole_program(&mut self, profile: Profile, in_main: bool) {
        let owner = self.program.add_box(if in_main { "Main" } else { "Work" }, BoxForm::Static);
        self.program.word_operators = self.swarm.spellings && self.dice.chance(30);
        if self.swarm.calls {
            self.helper(owner, "show", Self::noisy);
            if self.dice.chance(35) {
                self.helper(owner, "calc", Self::calculation);
            }
        }
        self.method = self.program.add_method(owner, if in_main { "main" } else { "run" });
        self.program[self.method].body = self.block(|b| b.work(profile));
        if in_main {
            self.program.entry = Some(self.method);
        } else {
            add_delegating_main(self.program, self.method);
        }
    }

    /// Adds a method from one integer to another.
    pub fn helper(&mut self, owner: BoxId, name: &str, fill: fn(&mut Self)) -> MethodId {
        let caller = std::mem::replace(&mut self.method, self.program.add_method(owner, name));
        let param = self.fresh(NameKind::Of(Type::Int));
        self.program[self.method].params = self.program.var_lists.add([param]);
        self.program[self.method].body = self.block(|b| {
            b.bind(param, Kind::INT, true);
            fill(b);
        });
        let helper = std::mem::replace(&mut self.method, caller);
        self.tables.helpers.push(helper);
        helper
    }

    /// Prints its argument and returns it, so that each call shows.
    pub fn noisy(&mut self) {
        let param = self.program[self.program[self.method].params][0];
        let (shown, returned) = (self.read(param), self.read(param));
        self.push(Stmt::Print(shown));
        self.push(Stmt::Return(Some(returned)));
    }

    /// A loop or a recursion over its parameter.
    fn calculation(&mut self) {
        let param = self.program[self.program[self.method].params][0];
        self.budget = 4;
        if self.dice.chance(25) {
            let deeper = self.apply(param, BinOp::Gt, Expr::Literal(Value::Int(3)));
            let less = self.apply(param, BinOp::Div, Expr::Literal(Value::Int(3)));
            let call = Expr::Call(self.method, self.program.expr_lists.add([less]), CallForm::Qualified);
            let sum = self.apply(param, BinOp::Add, call);
            let recurse = self.block(|b| b.push(Stmt::Return(Some(sum))));
            self.push(Stmt::If(deeper, recurse, None, IfForm::Plain));
        } else {
            self.at.loops += 1;
            self.some_loop();
        }
        let result = self.integer(1);
        self.push(Stmt::Return(Some(result)));
    }

    fn work(&mut self, profile: Profile) {
        let (on, broad) = (self.swarm, profile == Profile::Broad);
        let many = if broad { 2 } else { 1 };
        for _ in 0..self.dice.weighted([(6, 1), (9, 2), (6, 3), (many, 6), (1, 0)]) {
            let value = self.some_int(0, 9);
            self.declare(NameKind::Of(Type::Int), value);
        }
        for (wanted, ty) in [(on.strings, Type::Str), (on.bools, Type::Bool), (on.arrays, Type::Array)] {
            if wanted {
                let value = if ty == Type::Str { self.text(TEXTS) } else { self.expr(ty, 0) };
                self.declare(NameKind::Of(ty), value);
            }
        }
        if on.nulls {
            let var = self.fresh(NameKind::Of(Type::Null));
            self.push(Stmt::Local(var, None));
            self.bind(var, Type::Null.into(), true);
        }
        let state = self.tables.slots.len();
        if on.padding {
            self.pad();
        }
        self.budget = if broad { 12 } else { 10 };
        for round in 0..1 + usize::from(self.dice.chance(if broad { 50 } else { 10 })) {
            if self.dice.chance(if round == 0 { 25 } else { 15 }) {
                self.stmt();
            }
            self.some_loop();
        }
        if self.dice.chance(if broad { 30 } else { 12 }) {
            self.stmt();
        }
        for index in 0..self.tables.slots.len() {
            if index < state || self.dice.chance(if broad { 70 } else { 40 }) || state == 0 {
                let value = self.read(self.tables.slots[index].var);
                self.push(Stmt::Print(value));
            }
        }
        let result = if self.dice.chance(25) { self.atom() } else { self.int(0) };
        self.push(Stmt::Return(Some(result)));
    }

    /// Long sums, which take up host value ids.
    fn pad(&mut self) {
        for _ in 0..if self.dice.chance(10) { 21 } else { 2 } {
            let mut sum = self.some_int(0, 9);
            for term in 0..25 {
                let term = self.int(term);
                sum = self.add(Expr::Binary(BinOp::Add, sum, term));
            }
            self.declare(NameKind::Bound, sum);
        }
    }
}
