//! The constructs that a bug can need, and how much each tells.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp};
use hakofuzz_lang::features::Feature;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Program, Stmt};
use serde::{Deserialize, Serialize};

/// A construct. Within a [`Tier`], the more telling come first.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Construct {
    /// Of a `match`.
    Guard,
    ArmAssignment,
    ArmBranch,
    Match,
    BlockAssignment,
    Block,
    ExitFromTry,
    Cleanup,
    Try,
    Check,
    /// A call of a builtin whose name a box's method has.
    Namesake,
    /// A call of a box's method whose name could not be changed.
    OwnMethod(String),
    SharedName,
    Birth,
    Initialiser,
    Method,
    /// An assignment to a variable that has an alias.
    Alias,
    /// A comparison of references.
    Identity,
    /// A value read from an array or a map.
    Element(Kind),
    FieldValue(Kind),
    /// Compound assignment to a field or element.
    Update,
    FieldWrite,
    Field,
    WiderBuiltin(Builtin),
    MapLiteral,
    Map,
    Instance,
    Float,
    Annotation(Annotated),
    Flow,
    Script,
    TypeTest,

    /// A local of a loop body with the name of an outer variable.
    BodyShadow,
    /// The same in any other block.
    ArmShadow,
    NegatedValue,
    NegatedTest,
    /// `me.f()` or `this.f()` of a static method.
    CallOnMe,

    /// `&&` or `||`.
    Logic,
    /// Values of several types that travel one way. This and the next two are noted for a back end alone.
    Mixed(Carrier),
    Carried(Carrier, Type),
    Printed(Type),
    Builtin {
        builtin: Builtin,
        receiver: Option<Type>,
        arguments: u8,
    },
    Binary(BinOp, Type, Type),
    Unary(UnOp, Type),
    Literal(Literal),
    /// The second operator as an operand of the first.
    Nested(BinOp, BinOp),
    /// A condition that is not a boolean.
    Truth(Type),
    /// One that has nothing more to tell.
    Feature(Feature),
}

/// What it says that a reduced program still has a construct. The most comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// It is beyond the core subset, which a reduction leaves even at the price of more statements.
    Wider,
    /// A rewrite of equal meaning would have removed it, had the failure allowed that.
    Spelling,
    /// It computes something that a constant or a plainer operator could not stand in for.
    Operation,
    /// It is control flow, which a program may also keep to stay on a route, or to have its bug show.
    Control,
    /// It is a plain way to get or compare a value.
    Plain,
    /// A reduction puts it in place of other things, or nearly any program has it.
    Filler,
}

/// A kind of value that a compiler may store in another form than it computes with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Bool,
    Float,
    Null,
    /// An array, a map or an instance.
    Reference,
}

/// A way in which a value travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Carrier {
    #[strum(to_string = "as an argument")]
    Argument,
    #[strum(to_string = "as the result of a call")]
    Result,
    #[strum(to_string = "from an array")]
    Element,
    #[strum(to_string = "from a map")]
    Entry,
    #[strum(to_string = "from a field")]
    Field,
    #[strum(to_string = "carried by a loop")]
    Loop,
    #[strum(to_string = "from one of several branches")]
    Merge,
    #[strum(to_string = "as the result of changing an array or a map")]
    Change,
    #[strum(to_string = "as the result of `main`")]
    ExitCode,
}

/// What has a type annotation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Annotated {
    Field,
    Parameter,
    Local,
    Result,
}

/// A kind of literal that is not a small integer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Literal {
    /// It does not fit 32 bits.
    Huge,
    NonAscii,
    Escape,
    Large,
    Text,
    Bool,
}

/// Where a construct stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Position {
    LoopCondition,
    LoopBody,
    StaticMethod,
    /// For a back end, any method but `main`.
    CalledMethod,
    Elsewhere,
}

impl Position {
    pub fn of(program: &Program, site: Site) -> Self {
        match program[site.stmt] {
            Stmt::Loop(..) => Self::LoopCondition,
            _ if site.in_loop.is_some() => Self::LoopBody,
            _ if program.entry != Some(site.method) && !shape::has_receiver(program, site.method) => Self::StaticMethod,
            _ => Self::Elsewhere,
        }
    }
}

fn tier_of(feature: Feature) -> Tier {
    use Feature::*;
    match feature {
        _ if !feature.is_core() => Tier::Wider,
        BareCall | While | BareLoop | Guard | Words | Compound => Tier::Spelling,
        Ternary | GroupedAssignment | LogicValue | SharedMethodName => Tier::Operation,
        Arrays | Null | Copy => Tier::Plain,
        BodyLocal | PrintInLoop | If => Tier::Filler,
        _ => Tier::Control,
    }
}

impl Construct {
    pub fn tier(&self) -> Tier {
        use Type::Int;
        match *self {
            Self::Feature(feature) => tier_of(feature),
            _ if *self < Self::BodyShadow => Tier::Wider,
            _ if *self < Self::Logic => Tier::Spelling,
            Self::Binary(BinOp::Add | BinOp::Lt | BinOp::Gt | BinOp::Eq, Int, Int) => Tier::Filler,
            Self::Printed(_) => Tier::Filler,
            Self::Carried(Carrier::Loop | Carrier::Merge, Int) => Tier::Plain,
            Self::Carried(_, Int) if !self.carries_items() => Tier::Control,
            Self::Binary(op, Int, Int) if op.is_comparison() || op == BinOp::Sub => Tier::Plain,
            Self::Unary(UnOp::Neg, Int) | Self::Nested(..) | Self::Truth(Int) => Tier::Plain,
            Self::Literal(Literal::Large | Literal::Text | Literal::Bool) => Tier::Plain,
            _ => Tier::Operation,
        }
    }

    /// Whether it is a way in which values of one type travel.
    pub fn is_a_flow(&self) -> bool {
        matches!(self, Self::Carried(..))
    }

    /// Whether it is a value from an array or a map.
    pub fn carries_items(&self) -> bool {
        matches!(self, Self::Carried(Carrier::Element | Carrier::Entry, _))
    }

    /// Whether two are one operation, perhaps with another number of arguments or in another use.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        let is_logic = |construct: &Self| matches!(construct, Self::Logic | Self::Feature(Feature::LogicValue));
        match (self, other) {
            (Self::Builtin { builtin, receiver, .. }, Self::Builtin { builtin: theirs, receiver: of, .. }) => {
                (builtin, receiver) == (theirs, of)
            }
            _ => self == other || (is_logic(self) && is_logic(other)),
        }
    }

    /// How seldom people write it, from 0 for what most methods have.
    pub fn oddity(&self) -> usize {
        use Feature::*;
        match self {
            Self::Feature(DeadCode | BareBlock | GroupedAssignment | BareCall | Words | Suffix | ValueBox) => 3,
            Self::BodyShadow | Self::ArmShadow | Self::Namesake | Self::Check | Self::Literal(_) => 3,
            Self::Feature(Loop | Else | Break | Continue | ReturnInLoop | ExitPrelude | Call | CallInCondition) => 0,
            Self::Method | Self::Birth | Self::FieldWrite | Self::Field | Self::Instance | Self::Map => 1,
            _ if self.tier() == Tier::Wider => 2,
            _ => 1,
        }
    }

    /// Whether `other` says nothing more beside this: it is a part of this, or the usual way to see its effect.
    pub fn covers(&self, other: &Self) -> bool {
        use Construct::*;
        let is_of_a_box = matches!(other, FieldValue(_) | FieldWrite | Field | Instance);
        let is_a_shared_name = *other == Feature(self::Feature::SharedMethodName);
        let is_a_call = matches!(other, WiderBuiltin(_) | Builtin { .. });
        match self {
            Guard => matches!(other, Match),
            ArmAssignment => matches!(other, Match | BlockAssignment | Block),
            ArmBranch => {
                matches!(other, Match | Block | Logic | Feature(self::Feature::Ternary | self::Feature::LogicValue))
            }
            BlockAssignment => matches!(other, Block),
            ExitFromTry => matches!(other, Cleanup | Try),
            Cleanup => matches!(other, Try),
            Namesake => {
                is_a_call
                    || is_a_shared_name
                    || matches!(other, OwnMethod(_) | Method | Element(_) | MapLiteral | Map | Instance)
            }
            OwnMethod(_) | SharedName => is_of_a_box || is_a_shared_name || matches!(other, Method | Builtin { .. }),
            Birth | Initialiser | Method => is_of_a_box,
            Element(Kind::Reference) => is_a_call || matches!(other, MapLiteral | Map | Instance),
            Element(Kind::Float) => matches!(other, MapLiteral | Map | Builtin { .. } | Float | Binary(..)),
            Element(_) => matches!(other, MapLiteral | Map | Builtin { .. }),
            Identity => matches!(other, MapLiteral | Map | Instance | Binary(..)),
            Alias => is_of_a_box || is_a_call || matches!(other, MapLiteral | Map),
            FieldValue(kind) => matches!((kind, other), (_, FieldWrite | Field | Instance) | (Kind::Float, Float)),
            Update => matches!(other, FieldWrite | Field | Instance),
            FieldWrite => matches!(other, Field | Instance),
            Field => matches!(other, Instance),
            WiderBuiltin(own) => matches!(other, Map) || matches!(other, Builtin { builtin, .. } if builtin == own),
            MapLiteral => matches!(other, Map),
            Feature(self::Feature::LogicValue) => matches!(other, Logic),
            _ => false,
        }
    }
}
