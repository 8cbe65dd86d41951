//! The walk that finds the features of a program.

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Feature, Features};
use crate::{
    BlockId, BoxForm, CallForm, Expr, ExprId, IfForm, Invocation, Logic, LoopForm, MethodKind, Program, Stmt, VarId,
};

pub(super) fn features_of(program: &Program) -> Features {
    let mut scan = Scan { program, found: Features::default(), names: FxHashMap::default(), declared: Vec::new() };
    for (id, method) in program.methods.iter() {
        program[method.params].iter().for_each(|&param| scan.declare(param));
        // An entry that only hands over to another method is packaging, and not a call of the program's own.
        if program.entry != Some(id) || Invocation::packaged_in(program).is_none() {
            scan.block(method.body, Within::default());
        }
        scan.forget(0);
    }
    scan.declarations();
    scan.found
}

#[derive(Clone, Copy, Default)]
struct Within {
    a_loop: bool,
    an_if: bool,
}

struct Scan<'a> {
    program: &'a Program,
    found: Features,
    /// How many variables in scope have each name.
    names: FxHashMap<&'a str, u32>,
    declared: Vec<&'a str>,
}

impl Scan<'_> {
    fn add(&mut self, feature: Feature) {
        self.found.add_if(true, feature);
    }

    fn declarations(&mut self) {
        let program = self.program;
        self.found.add_if(program.unsupported().next().is_some(), Feature::Unsupported);
        for decl in program.boxes.values() {
            self.found.add_if(decl.form == BoxForm::Plain && &program[decl.name] != "Main", Feature::Boxes);
            self.found.add_if(!decl.fields.is_empty(), Feature::Fields);
            self.found.add_if(program[decl.fields].iter().any(|field| field.annotation.is_some()), Feature::Annotation);
        }
        let has_instances = self.found.has(Feature::Boxes);
        let mut names = FxHashSet::default();
        for method in program.methods.values() {
            let name = &program[method.name];
            self.found.add_if(method.annotation.is_some(), Feature::Annotation);
            match method.kind {
                MethodKind::Birth => self.add(Feature::Birth),
                MethodKind::Initialiser => self.add(Feature::FieldInitialiser),
                MethodKind::Named => {
                    let is_shared = Builtin::named(name).is_some() || (has_instances && !names.insert(name));
                    self.found.add_if(is_shared, Feature::SharedMethodName);
                }
            }
        }
    }

    fn declare(&mut self, var: VarId) {
        self.found.add_if(self.program[var].annotation.is_some(), Feature::Annotation);
        let count = self.names.entry(self.program.name(var)).or_default();
        *count += 1;
        self.found.add_if(*count > 1, Feature::Shadowing);
        self.declared.push(self.program.name(var));
    }

    fn forget(&mut self, from: usize) {
        for name in self.declared.drain(from..) {
            self.names.entry(name).and_modify(|count| *count -= 1);
        }
    }

    fn block(&mut self, block: BlockId, within: Within) {
        let (program, scope) = (self.program, self.declared.len());
        let (mut looped, mut left) = (false, false);
        for &id in program.block(block) {
            let (stmt, mut inner) = (program[id], within);
            self.found.add_if(left, Feature::DeadCode);
            left = crate::shape::always_leaves(program, id);
            self.found.add_if(
                within.an_if && matches!(stmt, Stmt::Break | Stmt::Continue) && program.block(block)[0] != id,
                Feature::ExitPrelude,
            );
            match stmt {
                Stmt::Loop(condition, _, form) => {
                    self.add(Feature::Loop);
                    self.found.add_if(program[condition] == Expr::Literal(Value::Bool(true)), Feature::LoopTrue);
                    self.found.add_if(matches!(program[condition], Expr::Logic(..)), Feature::CompoundLoopCondition);
                    self.found.add_if(within.a_loop, Feature::NestedLoop);
                    self.found.add_if(within.an_if, Feature::LoopInIf);
                    self.found.add_if(std::mem::replace(&mut looped, true), Feature::ConsecutiveLoops);
                    self.found.add_if(form == LoopForm::While, Feature::While);
                    self.found.add_if(matches!(form, LoopForm::Bare | LoopForm::Forever), Feature::BareLoop);
                    inner = Within { a_loop: true, an_if: false };
                }
                Stmt::If(_, _, otherwise, form) => {
                    self.add(Feature::If);
                    self.found.add_if(otherwise.is_some(), Feature::Else);
                    self.found.add_if(form == IfForm::ElseIf, Feature::ElseIf);
                    self.found.add_if(form == IfForm::Guard, Feature::Guard);
                    self.found.add_if(within.an_if, Feature::NestedIf);
                    inner.an_if = true;
                }
                Stmt::Local(var, value) => {
                    self.declare(var);
                    self.found.add_if(within.a_loop, Feature::BodyLocal);
                    self.found.add_if(value.is_none(), Feature::Null);
                }
                Stmt::Assign(_, value) => self.found.add_if(matches!(program[value], Expr::Var(_)), Feature::Copy),
                Stmt::Compound(..) => self.add(Feature::Compound),
                Stmt::Print(_) => self.found.add_if(within.a_loop, Feature::PrintInLoop),
                Stmt::Return(_) => self.found.add_if(within.a_loop, Feature::ReturnInLoop),
                Stmt::Block(_) => self.add(Feature::BareBlock),
                Stmt::Try(..) => self.add(Feature::Cleanup),
                Stmt::Break => self.add(Feature::Break),
                Stmt::Continue => self.add(Feature::Continue),
                Stmt::Expr(_) => {}
            }
            let tests = matches!(stmt, Stmt::If(..) | Stmt::Loop(..));
            stmt.expr().into_iter().for_each(|expr| self.expr(expr, tests, tests, inner));
            stmt.blocks().for_each(|block| self.block(block, inner));
        }
        self.forget(scope);
    }

    /// `tested` says that the expression's own truth decides a branch.
    fn expr(&mut self, id: ExprId, tested: bool, in_condition: bool, within: Within) {
        let expr = self.program[id];
        let joins = matches!(expr, Expr::Logic(..) | Expr::Unary(UnOp::Not, _));
        let compares = matches!(expr, Expr::Binary(op, ..) if op.is_comparison());
        self.found
            .add_if(tested && !joins && !compares && expr != Expr::Literal(Value::Bool(true)), Feature::Truthiness);
        self.found.add_if(joins && self.program.word_operators, Feature::Words);
        self.found.add_if(!tested && matches!(expr, Expr::Logic(..)), Feature::LogicValue);
        self.found.add_if(in_condition && matches!(expr, Expr::Call(..)), Feature::CallInCondition);
        self.found.add_if(!tested && matches!(expr, Expr::Literal(Value::Bool(_))), Feature::Bools);
        let feature = match expr {
            Expr::Literal(Value::Str(_)) => Some(Feature::Strings),
            Expr::Literal(Value::Null) => Some(Feature::Null),
            Expr::Unary(UnOp::Not, _) => Some(if tested { Feature::Not } else { Feature::NotValue }),
            Expr::Unary(UnOp::Neg, _) => Some(Feature::Negation),
            Expr::Unary(UnOp::BitNot, _) => Some(Feature::Bits),
            Expr::Binary(BinOp::Div | BinOp::Rem, ..) => Some(Feature::Division),
            Expr::Binary(BinOp::BitAnd | BinOp::BitOr | BinOp::BitXor | BinOp::Shl | BinOp::Shr, ..) => {
                Some(Feature::Bits)
            }
            Expr::Logic(Logic::And, ..) => Some(Feature::And),
            Expr::Logic(Logic::Or, ..) => Some(Feature::Or),
            Expr::Ternary(..) => Some(Feature::Ternary),
            Expr::Assign(..) => Some(Feature::GroupedAssignment),
            Expr::Call(.., form) => {
                self.found.add_if(form == CallForm::Bare, Feature::BareCall);
                Some(Feature::Call)
            }
            Expr::Builtin(builtin, _) => Some(Feature::of_builtin(builtin)),
            Expr::NEW_ARRAY | Expr::Array(_) => Some(Feature::Arrays),
            Expr::NEW_MAP | Expr::Map(_) => Some(Feature::Maps),
            Expr::NewCore(..) => Some(Feature::ValueBox),
            Expr::Literal(Value::Float(_)) => Some(Feature::Floats),
            Expr::Suffixed(..) => Some(Feature::Suffix),
            Expr::Method(..) => Some(Feature::InstanceCall),
            Expr::Outside(..) => Some(Feature::Outside),
            Expr::New(..) => {
                self.found.add_if(within.a_loop, Feature::NewInLoop);
                Some(Feature::Boxes)
            }
            Expr::Me | Expr::Field(..) => Some(Feature::Fields),
            Expr::SetField(..) => {
                self.found.add_if(within.a_loop, Feature::FieldWriteInLoop);
                Some(Feature::Fields)
            }
            Expr::Update(_, target, _) => {
                let is_field = matches!(self.program[target], Expr::Field(..));
                self.found.add_if(within.a_loop && is_field, Feature::FieldWriteInLoop);
                Some(Feature::CompoundStore)
            }
            Expr::Match(_, arms) => {
                self.found.add_if(self.program[arms].iter().any(|arm| arm.guard.is_some()), Feature::MatchGuard);
                Some(Feature::Match)
            }
            Expr::Block(block) => {
                self.block(self.program[block].body, within);
                Some(Feature::BlockExpression)
            }
            Expr::Check(_) => Some(Feature::Check),
            Expr::Literal(_) | Expr::Var(_) | Expr::Binary(..) => None,
        };
        feature.into_iter().for_each(|feature| self.add(feature));
        let program = self.program;
        program.operands(id, |operand| self.expr(operand, tested && joins, in_condition, within));
    }
}
