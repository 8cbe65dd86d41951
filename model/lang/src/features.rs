//! The constructs that a program uses. They steer generation, describe a run, and tell findings apart.

use enumset::{EnumSet, EnumSetType};
use hakofuzz_core::{BinOp, Builtin, UnOp, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use crate::{
    BlockId, BoxForm, CallForm, Expr, ExprId, IfForm, Invocation, Logic, LoopForm, MethodKind, Program, Stmt, VarId,
};

/// A construct, named as reports show it.
#[derive(
    Debug, Hash, PartialOrd, Ord, EnumSetType, strum::IntoStaticStr, VariantArray, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each variant's text is its description")]
pub enum Feature {
    #[strum(serialize = "a loop")]
    Loop,
    #[strum(serialize = "`loop(true)`")]
    LoopTrue,
    #[strum(serialize = "a nested loop")]
    NestedLoop,
    #[strum(serialize = "consecutive loops")]
    ConsecutiveLoops,
    #[strum(serialize = "a loop inside an `if`")]
    LoopInIf,
    #[strum(serialize = "`&&` or `||` in a loop condition")]
    CompoundLoopCondition,
    #[strum(serialize = "`break`")]
    Break,
    #[strum(serialize = "`continue`")]
    Continue,
    #[strum(serialize = "`return` in a loop")]
    ReturnInLoop,
    #[strum(serialize = "a statement before `break` or `continue`")]
    ExitPrelude,
    #[strum(serialize = "code after an exit")]
    DeadCode,
    #[strum(serialize = "`if`")]
    If,
    #[strum(serialize = "`else`")]
    Else,
    #[strum(serialize = "`else if`")]
    ElseIf,
    #[strum(serialize = "a nested `if`")]
    NestedIf,
    #[strum(serialize = "`guard`")]
    Guard,
    #[strum(serialize = "`while`")]
    While,
    #[strum(serialize = "`loop` without parentheses")]
    BareLoop,
    #[strum(serialize = "a bare block")]
    BareBlock,
    #[strum(serialize = "a body-local")]
    BodyLocal,
    #[strum(serialize = "shadowing")]
    Shadowing,
    #[strum(serialize = "a plain copy")]
    Copy,
    #[strum(serialize = "compound assignment")]
    Compound,
    #[strum(serialize = "grouped assignment")]
    GroupedAssignment,
    #[strum(serialize = "`print` in a loop")]
    PrintInLoop,
    #[strum(serialize = "`!`")]
    Not,
    #[strum(serialize = "`&&`")]
    And,
    #[strum(serialize = "`||`")]
    Or,
    #[strum(serialize = "`&&` or `||` as a value")]
    LogicValue,
    #[strum(serialize = "`?:`")]
    Ternary,
    #[strum(serialize = "`and`, `or` and `not`")]
    Words,
    #[strum(serialize = "a condition that is not a comparison")]
    Truthiness,
    #[strum(serialize = "a call")]
    Call,
    #[strum(serialize = "a call in a condition")]
    CallInCondition,
    #[strum(serialize = "a call that names no box")]
    BareCall,
    #[strum(serialize = "`!` as a value")]
    NotValue,
    #[strum(serialize = "strings")]
    Strings,
    #[strum(serialize = "`substring`")]
    Substring,
    #[strum(serialize = "a string search")]
    Search,
    #[strum(serialize = "`length`")]
    Length,
    #[strum(serialize = "arrays")]
    Arrays,
    #[strum(serialize = "booleans")]
    Bools,
    #[strum(serialize = "`null`")]
    Null,
    #[strum(serialize = "`/` or `%`")]
    Division,
    #[strum(serialize = "negation")]
    Negation,
    #[strum(serialize = "bit operators")]
    Bits,
    #[strum(serialize = "a method named like a builtin or another method")]
    SharedMethodName,

    // The core subset ends here.
    #[strum(serialize = "a user box")]
    Boxes,
    #[strum(serialize = "a field")]
    Fields,
    #[strum(serialize = "a write to a field in a loop")]
    FieldWriteInLoop,
    #[strum(serialize = "`birth`")]
    Birth,
    #[strum(serialize = "a field initialiser")]
    FieldInitialiser,
    #[strum(serialize = "a method of an instance")]
    InstanceCall,
    #[strum(serialize = "`new` in a loop")]
    NewInLoop,
    #[strum(serialize = "compound assignment to a field or element")]
    CompoundStore,
    #[strum(serialize = "maps")]
    Maps,
    #[strum(serialize = "a further string, array or map method")]
    OtherBuiltin,
    #[strum(serialize = "floats")]
    Floats,
    #[strum(serialize = "a type annotation")]
    Annotation,
    #[strum(serialize = "an integer suffix")]
    Suffix,
    #[strum(serialize = "`match`")]
    Match,
    #[strum(serialize = "a guard in a `match`")]
    MatchGuard,
    #[strum(serialize = "a block as an expression")]
    BlockExpression,
    #[strum(serialize = "`try` or `cleanup`")]
    Cleanup,
    #[strum(serialize = "a `check` block")]
    Check,
    #[strum(serialize = "`new` of a string, integer or boolean")]
    ValueBox,
    #[strum(serialize = "a call that leaves the program")]
    Outside,
    #[strum(serialize = "a declaration or method that is not modelled")]
    Unsupported,
}

impl Feature {
    /// The feature that a call of a builtin is.
    pub fn of_builtin(builtin: Builtin) -> Self {
        match builtin {
            Builtin::ToString => Self::Strings,
            Builtin::Substring => Self::Substring,
            Builtin::Length | Builtin::Size | Builtin::Len => Self::Length,
            Builtin::IndexOf | Builtin::LastIndexOf | Builtin::Contains | Builtin::StartsWith => Self::Search,
            Builtin::Push | Builtin::Get | Builtin::Set | Builtin::Index | Builtin::SetIndex => Self::Arrays,
            Builtin::Has | Builtin::Delete | Builtin::Keys | Builtin::Values => Self::Maps,
            _ => Self::OtherBuiltin,
        }
    }

    /// Whether it belongs to the core subset, which the built-in lowerings take.
    pub fn is_core(self) -> bool {
        (self as u8) < Self::Boxes as u8
    }
}

/// A set of [`Feature`]s.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features(EnumSet<Feature>);

impl Features {
    /// The features of a program.
    pub fn of(program: &Program) -> Self {
        let mut scan = Scan { program, found: Self::default(), names: FxHashMap::default(), declared: Vec::new() };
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

    /// The first feature of a program that is beyond the core subset.
    pub fn beyond_core(program: &Program) -> Option<Feature> {
        Self::of(program).iter().find(|feature| !feature.is_core())
    }

    /// Whether the set has a feature.
    pub fn has(self, feature: Feature) -> bool {
        self.0.contains(feature)
    }

    /// The features, in a fixed order.
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        self.0.iter()
    }

    fn add_if(&mut self, present: bool, feature: Feature) {
        if present {
            self.0.insert(feature);
        }
    }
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
