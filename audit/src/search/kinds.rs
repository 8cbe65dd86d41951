//! Guesses the type of variables, fields and expressions from how they are used.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp, Value};
use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{BoxForm, BoxId, Expr, ExprId, MethodId, Stmt, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Library;
use crate::kind::Kind;

/// How well a use shows a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Other types would do as well.
    Weak,
    /// It meets a value of this type.
    Likely,
    /// Other types are an error.
    Sure,
}

#[derive(Debug, Clone, Copy)]
struct Guess(Kind, Evidence);

/// The best guess for each, within a library.
pub(crate) struct Kinds<'l> {
    library: &'l Library,
    vars: FxHashMap<VarId, Guess>,
    exprs: FxHashMap<ExprId, Guess>,
    fields: FxHashMap<&'l str, Guess>,
}

impl<'l> Kinds<'l> {
    /// From all of the file's methods and their callees, so that a method's inputs do not depend on which others are
    /// searched.
    pub fn of(library: &'l Library) -> Self {
        let mut kinds =
            Self { library, vars: FxHashMap::default(), exprs: FxHashMap::default(), fields: FxHashMap::default() };
        let program = &library.program;
        for field in program.boxes.values().flat_map(|decl| &program[decl.fields]) {
            if let Some(kind) = field.annotation.and_then(|name| Kind::named(program, &program[name])) {
                improve(&mut kinds.fields, &program[field.name], Guess(kind, Evidence::Sure));
            }
        }
        let closures = library.subjects().iter().flat_map(|subject| library.references.closure(program, subject.id));
        let mut seen = FxHashSet::default();
        let methods: Vec<_> = closures.filter(|&method| seen.insert(method)).collect();
        // The second round carries what a use showed back to where the value came from.
        for _ in 0..2 {
            methods.iter().rev().for_each(|&method| kinds.scan(method));
        }
        kinds
    }

    pub fn of_var(&self, var: VarId) -> Option<Kind> {
        self.vars.get(&var).map(|guess| guess.0)
    }

    /// What the place in which an expression stands wants it to be.
    pub fn wanted_of(&self, expr: ExprId) -> Option<Kind> {
        self.exprs.get(&expr).map(|guess| guess.0)
    }

    pub fn of_field(&self, name: &str) -> Option<Kind> {
        self.fields.get(name).map(|guess| guess.0)
    }

    fn scan(&mut self, method: MethodId) {
        let program = &self.library.program;
        let body = program[method].body;
        for &param in &program[program[method].params] {
            let annotated = program[param].annotation.and_then(|name| Kind::named(program, &program[name]));
            if let Some(kind) = annotated {
                improve(&mut self.vars, param, Guess(kind, Evidence::Sure));
            }
        }
        program.walk_exprs_in(body, &mut |expr| self.note_operands(expr));
        let mut stmts = Vec::new();
        program.walk_block(body, &mut |stmt| stmts.push(program[stmt]));
        for stmt in stmts.into_iter().rev() {
            match stmt {
                Stmt::Local(var, Some(value)) | Stmt::Assign(var, value) | Stmt::Compound(_, var, value) => {
                    if let Some(guess) = self.made_by(value) {
                        improve(&mut self.vars, var, guess);
                    }
                    if let Some(&guess) = self.vars.get(&var) {
                        self.want(value, guess);
                    }
                }
                Stmt::If(condition, ..) => self.want(condition, core(Type::Int, Evidence::Weak)),
                _ => {}
            }
        }
    }

    fn want(&mut self, expr: ExprId, guess: Guess) {
        let program = &self.library.program;
        improve(&mut self.exprs, expr, guess);
        match program[expr] {
            Expr::Var(var) => improve(&mut self.vars, var, guess),
            Expr::Field(_, name) => improve(&mut self.fields, &program[name], guess),
            Expr::Ternary(_, a, b) => [a, b].into_iter().for_each(|arm| self.want(arm, guess)),
            Expr::Binary(BinOp::Add, a, b) => {
                [a, b].into_iter().for_each(|operand| self.want(operand, Guess(guess.0, Evidence::Weak)));
            }
            _ => {}
        }
    }

    /// What an expression gives.
    fn made_by(&self, expr: ExprId) -> Option<Guess> {
        let program = &self.library.program;
        let kind = match program[expr] {
            Expr::Literal(Value::Null) => return None,
            Expr::Literal(value) => Kind::Core(value.ty()),
            Expr::Var(var) => return self.vars.get(&var).map(|guess| Guess(guess.0, guess.1.min(Evidence::Likely))),
            Expr::Builtin(builtin, _) => Kind::Core(builtin.result()?),
            Expr::Binary(BinOp::Add, a, b) => return self.made_by(b).or_else(|| self.made_by(a)),
            Expr::Binary(op, ..) if !op.is_comparison() => Kind::Core(Type::Int),
            Expr::Suffixed(..) | Expr::Unary(UnOp::Neg, _) => Kind::Core(Type::Int),
            Expr::NEW_ARRAY | Expr::Array(_) => Kind::Core(Type::Array),
            Expr::NEW_MAP | Expr::Map(_) => Kind::Core(Type::Map),
            Expr::New(class, _) => Kind::Instance(class),
            _ => return None,
        };
        Some(Guess(kind, Evidence::Likely))
    }

    fn note_operands(&mut self, expr: ExprId) {
        let program = &self.library.program;
        match program[expr] {
            Expr::Binary(op, a, b) if op == BinOp::Add || op.is_comparison() => {
                for (operand, other) in [(a, b), (b, a)] {
                    match self.made_by(other) {
                        Some(Guess(kind @ Kind::Core(Type::Str), _)) if op == BinOp::Add => {
                            self.want(operand, Guess(kind, Evidence::Weak));
                        }
                        Some(guess) => self.want(operand, guess),
                        None if matches!(op, BinOp::Eq | BinOp::Ne) => {}
                        None => self.want(operand, core(Type::Int, Evidence::Weak)),
                    }
                }
            }
            Expr::Binary(_, a, b) => {
                [a, b].into_iter().for_each(|operand| self.want(operand, core(Type::Int, Evidence::Sure)))
            }
            Expr::Builtin(builtin, args) => self.note_builtin(builtin, &program[args]),
            Expr::Call(callee, args, _) => self.pass(callee, &program[args]),
            Expr::Method(name, args) => {
                let namesakes = self.library.references.named(&program[name]);
                if let Some(&callee) = namesakes.iter().rfind(|&&id| has_receiver(program, id)) {
                    self.want(program[args][0], Guess(Kind::Instance(program[callee].owner), Evidence::Likely));
                    self.pass(callee, &program[args][1..]);
                }
            }
            Expr::New(class, args) => {
                let constructors = self.library.references.constructors(class).iter();
                constructors
                    .filter(|&&birth| program[birth].params.len() == args.len())
                    .for_each(|&birth| self.pass(birth, &program[args]));
            }
            Expr::Field(receiver, name) => self.note_receiver(receiver, &program[name]),
            Expr::SetField(receiver, name, value) => {
                self.note_receiver(receiver, &program[name]);
                if let Some(guess) = self.made_by(value) {
                    improve(&mut self.fields, &program[name], guess);
                }
                if let Some(&guess) = self.fields.get(&program[name]) {
                    self.want(value, guess);
                }
            }
            _ => {}
        }
    }

    fn note_receiver(&mut self, receiver: ExprId, field: &str) {
        let program = &self.library.program;
        if program[receiver] != Expr::Me && !self.exprs.contains_key(&receiver) {
            let declares = |id: &BoxId| program[program[*id].fields].iter().any(|own| &program[own.name] == field);
            let class = program.boxes.keys().filter(|&id| program[id].form == BoxForm::Plain).rfind(declares);
            self.want(
                receiver,
                Guess(Kind::Instance(class.unwrap_or(self.library.outside_instance)), Evidence::Likely),
            );
        }
    }

    fn pass(&mut self, callee: MethodId, args: &[ExprId]) {
        let program = &self.library.program;
        for (&param, &arg) in program[program[callee].params].iter().zip(args) {
            if let Some(&guess) = self.vars.get(&param) {
                self.want(arg, guess);
            }
        }
    }

    fn note_builtin(&mut self, builtin: Builtin, args: &[ExprId]) {
        use Builtin::*;
        use Evidence::{Likely, Sure, Weak};
        use Type::{Array, Int, Map, Str};
        let has_text_key =
            args.get(1).and_then(|&key| self.made_by(key)).is_some_and(|guess| guess.0 == Kind::Core(Str));
        let (receiver, rest): (_, &[_]) = match builtin {
            Length | Len => (core(Str, Weak), &[]),
            Size => (core(Array, Weak), &[]),
            Substring | Substr => (core(Str, Sure), &[Int, Int]),
            IndexOf | LastIndexOf | Find | Contains | StartsWith => (core(Str, Likely), &[Str, Int]),
            Trim | Replace | Concat | ToUpper | ToUpperCase | ToLower | ToLowerCase => (core(Str, Sure), &[Str, Str]),
            Get | Index | Set | SetIndex if has_text_key => (core(Map, Sure), &[]),
            Get | Index | Set | SetIndex => (core(Array, Likely), &[]),
            Push | Pop | Insert | Slice | Join | Sort | Reverse => (core(Array, Sure), &[]),
            Has | Delete | Keys | Values | GetField | SetField => (core(Map, Sure), &[Str]),
            ToString | Remove | Clear => return,
        };
        self.want(args[0], receiver);
        args[1..].iter().zip(rest).for_each(|(&arg, &ty)| self.want(arg, core(ty, Likely)));
    }
}

fn core(ty: Type, evidence: Evidence) -> Guess {
    Guess(Kind::Core(ty), evidence)
}

fn improve<K: std::hash::Hash + Eq>(guesses: &mut FxHashMap<K, Guess>, key: K, guess: Guess) {
    let known = guesses.entry(key).or_insert(guess);
    if guess.1 > known.1 {
        *known = guess;
    }
}
