//! The constructs beyond the core subset that a program holds, and where they stand.
//!
//! A reduction sheds all of these that it can, so those of a reduced program are what its bug needs.

use std::collections::BTreeSet;

use hakofuzz_core::{Builtin, Heap, Value};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Hooks, MethodId, MethodKind, Program, Stmt};
use rustc_hash::FxHashMap;

/// A construct, in the words of a title. The more telling come first.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(crate) enum Construct {
    #[strum(to_string = "a guard in a `match`")]
    Guard,
    #[strum(to_string = "an assignment in an arm of a `match`")]
    ArmAssignment,
    #[strum(to_string = "`match`")]
    Match,
    #[strum(to_string = "an assignment in a block expression")]
    BlockAssignment,
    #[strum(to_string = "a block expression")]
    Block,
    #[strum(to_string = "an exit from a `try` block")]
    ExitFromTry,
    #[strum(to_string = "`cleanup`")]
    Cleanup,
    #[strum(to_string = "`try`")]
    Try,
    #[strum(to_string = "a `check` block")]
    Check,
    #[strum(to_string = "a call of a builtin whose name a box's method has")]
    Namesake,
    #[strum(to_string = "a box's own `{0}`")]
    OwnMethod(String),
    #[strum(to_string = "two methods of one name")]
    SharedName,
    #[strum(to_string = "`new` of a box with `birth`")]
    Birth,
    #[strum(to_string = "`new` of a box with a field initialiser")]
    Initialiser,
    #[strum(to_string = "a method of an instance")]
    Method,
    #[strum(to_string = "{0} read from an array or a map")]
    Element(Kind),
    #[strum(to_string = "{0} in a field")]
    FieldValue(Kind),
    #[strum(to_string = "compound assignment to a field or element")]
    Update,
    #[strum(to_string = "a write to a field")]
    FieldWrite,
    #[strum(to_string = "a field")]
    Field,
    #[strum(to_string = "`{0}`")]
    Builtin(&'static str),
    #[strum(to_string = "a map literal")]
    MapLiteral,
    #[strum(to_string = "a map")]
    Map,
    #[strum(to_string = "an instance")]
    Instance,
    #[strum(to_string = "a float")]
    Float,
    /// One that has no place in a statement, or nothing more to tell.
    #[strum(to_string = "{0}")]
    Other(&'static str),
}

/// A kind of value that a compiler may store in another form than it computes with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(crate) enum Kind {
    #[strum(to_string = "a float")]
    Float,
    #[strum(to_string = "`null`")]
    Null,
    /// An array, a map or an instance.
    #[strum(to_string = "a reference")]
    Reference,
}

impl Construct {
    /// Whether `other` says nothing more beside this: it is a part of this, or the usual way to see its effect.
    fn covers(&self, other: &Self) -> bool {
        use Construct::*;
        let is_of_a_box = matches!(other, FieldValue(_) | FieldWrite | Field | Instance);
        match self {
            Guard => matches!(other, Match),
            ArmAssignment => matches!(other, Match | BlockAssignment | Block),
            BlockAssignment => matches!(other, Block),
            ExitFromTry => matches!(other, Cleanup | Try),
            Cleanup => matches!(other, Try),
            Namesake => matches!(other, OwnMethod(_) | Method | Element(_) | Builtin(_) | MapLiteral | Map | Instance),
            OwnMethod(_) | SharedName => is_of_a_box || matches!(other, Method),
            Birth | Initialiser | Method => is_of_a_box,
            Element(kind) => {
                matches!(
                    (kind, other),
                    (_, MapLiteral | Map) | (Kind::Float, Float) | (Kind::Reference, Instance | Builtin(_))
                )
            }
            FieldValue(kind) => matches!((kind, other), (_, FieldWrite | Field | Instance) | (Kind::Float, Float)),
            Update => matches!(other, FieldWrite | Field | Instance),
            FieldWrite => matches!(other, Field | Instance),
            Field => matches!(other, Instance),
            Builtin(_) | MapLiteral => matches!(other, Map),
            _ => false,
        }
    }
}

/// Where a construct stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(crate) enum Position {
    #[strum(to_string = " in a loop condition")]
    LoopCondition,
    #[strum(to_string = " in a loop")]
    LoopBody,
    #[strum(to_string = "")]
    Elsewhere,
}

/// The wider constructs of a program. It is empty for one of the core subset.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs(BTreeSet<(Construct, Position)>);

impl Needs {
    pub fn of(case: &Case) -> Self {
        let (program, features) = (&case.program, Features::of(&case.program));
        let Some(first) = features.iter().find(|feature| !feature.is_core()) else { return Self::default() };
        let mut values = Values::default();
        Evaluator::default().run(program, &[], case.nearby_limits(), &mut values);
        let mut found = BTreeSet::new();
        for site in shape::sites(program) {
            let position = match program[site.stmt] {
                Stmt::Loop(..) => Position::LoopCondition,
                _ if site.in_loop.is_some() => Position::LoopBody,
                _ => Position::Elsewhere,
            };
            let of_exprs =
                shape::exprs_of(program, site.stmt).into_iter().flat_map(|expr| of_expr(program, &values, expr));
            found.extend(of_exprs.chain(of_stmt(program, site)).map(|construct| (construct, position)));
        }
        let others = [Feature::Annotation, Feature::Suffix, Feature::ValueBox, Feature::Outside, Feature::Unsupported];
        let others =
            others.into_iter().filter(|&feature| features.has(feature)).chain(found.is_empty().then_some(first));
        found.extend(others.map(|feature| (Construct::Other(feature.into()), Position::Elsewhere)));
        Self(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of them stands in a loop.
    pub fn is_in_a_loop(&self) -> bool {
        self.0.iter().any(|&(_, position)| position != Position::Elsewhere)
    }

    /// Each construct that no other covers, at the most telling of its positions.
    pub fn phrases(&self) -> Vec<String> {
        let is_covered = |construct, position| {
            self.0
                .iter()
                .any(|(other, at)| other.covers(construct) && (*at <= position || position == Position::Elsewhere))
        };
        let mut kept: Vec<_> =
            self.0.iter().filter(|(construct, position)| !is_covered(construct, *position)).collect();
        kept.dedup_by_key(|(construct, _)| construct.clone());
        kept.into_iter().map(|(construct, position)| format!("{construct}{position}")).collect()
    }
}

/// What each expression first gave.
#[derive(Default)]
struct Values(FxHashMap<ExprId, Value>);

impl Hooks for Values {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        self.0.entry(expr).or_insert(value);
        value
    }
}

impl Values {
    fn kind(&self, expr: ExprId) -> Option<Kind> {
        match self.0.get(&expr)? {
            Value::Float(_) => Some(Kind::Float),
            Value::Null => Some(Kind::Null),
            Value::Array(_) | Value::Map(_) | Value::Object(_) => Some(Kind::Reference),
            Value::Bool(_) | Value::Int(_) | Value::Str(_) => None,
        }
    }

    fn is_instance(&self, expr: ExprId) -> bool {
        matches!(self.0.get(&expr), Some(Value::Object(_)))
    }
}

fn of_stmt(program: &Program, site: Site) -> Option<Construct> {
    let Stmt::Try(body, cleanup, _) = program[site.stmt] else { return None };
    Some(match cleanup {
        _ if program.any_stmt(body, Stmt::is_exit) => Construct::ExitFromTry,
        Some(_) => Construct::Cleanup,
        None => Construct::Try,
    })
}

fn of_expr(program: &Program, values: &Values, expr: ExprId) -> Vec<Construct> {
    let present = |constructs: &[(bool, Construct)]| {
        constructs.iter().filter(|(is_present, _)| *is_present).map(|(_, construct)| construct.clone()).collect()
    };
    match program[expr] {
        Expr::Match(_, arms) => present(&[
            (true, Construct::Match),
            (program[arms].iter().any(|arm| arm.guard.is_some()), Construct::Guard),
            (program[arms].iter().any(|arm| assigns(program, arm.body)), Construct::ArmAssignment),
        ]),
        Expr::Block(_) => vec![if assigns(program, expr) { Construct::BlockAssignment } else { Construct::Block }],
        Expr::Check(_) => vec![Construct::Check],
        Expr::New(class, _) => {
            let has = |kind| program.methods.values().any(|method| method.owner == class && method.kind == kind);
            present(&[
                (true, Construct::Instance),
                (has(MethodKind::Birth), Construct::Birth),
                (has(MethodKind::Initialiser), Construct::Initialiser),
            ])
        }
        Expr::Method(name, _) => vec![match &program[name] {
            name if named(program, name).count() > 1 => Construct::SharedName,
            name if hakofuzz_reduce::is_standard_method_name(name) => Construct::Method,
            name if named(program, name).count() == 0 => Construct::Other("`is` or `as`"),
            name => Construct::OwnMethod(name.to_owned()),
        }],
        Expr::Builtin(builtin, args) => {
            let is_declared = named(program, builtin.name()).next().is_some();
            match builtin {
                _ if is_declared && values.is_instance(program[args][0]) => {
                    vec![Construct::OwnMethod(builtin.name().to_owned())]
                }
                _ if is_declared => vec![Construct::Namesake],
                Builtin::Get | Builtin::Index => values.kind(expr).map(Construct::Element).into_iter().collect(),
                _ => present(&[(!Feature::of_builtin(builtin).is_core(), Construct::Builtin(builtin.name()))]),
            }
        }
        Expr::Field(..) => vec![values.kind(expr).map_or(Construct::Field, Construct::FieldValue)],
        Expr::SetField(_, _, value) => vec![values.kind(value).map_or(Construct::FieldWrite, Construct::FieldValue)],
        Expr::Update(..) => vec![Construct::Update],
        Expr::Map(_) => vec![Construct::MapLiteral],
        Expr::NEW_MAP => vec![Construct::Map],
        Expr::Literal(Value::Float(_)) => vec![Construct::Float],
        _ => Vec::new(),
    }
}

fn named<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = MethodId> + 'a {
    program
        .methods
        .keys()
        .filter(move |&id| program[id].kind == MethodKind::Named && &program[program[id].name] == name)
}

/// Whether an expression assigns to a variable.
fn assigns(program: &Program, expr: ExprId) -> bool {
    let mut stmts = program.blocks_in(expr).into_iter().flat_map(|block| program.block(block));
    program.any_expr(expr, |inner| matches!(inner, Expr::Assign(..)))
        || stmts.any(|&stmt| !shape::written_in(program, stmt).is_empty())
}
