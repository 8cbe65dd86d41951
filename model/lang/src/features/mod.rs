//! The constructs that a program uses. They steer generation, describe a run, and tell findings apart.

mod scan;

use enumset::{EnumSet, EnumSetType};
use hakofuzz_core::Builtin;
use strum::VariantArray;

use crate::Program;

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
        scan::features_of(program)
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
