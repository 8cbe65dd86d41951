//! What the evaluator does not model, by name.

use hakofuzz_core::Text;

use crate::Span;

/// A place at which a program cannot be evaluated. [`Program::explain`](crate::Program::explain) words it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unsupported {
    /// What stands there.
    pub construct: Construct,
    /// The place.
    pub span: Span,
    /// The name or token that it is about, or the message of a syntax error or of an import that failed.
    pub subject: Text,
}

/// A construct that is not modelled, or a mistake inside one method.
/// Its text holds no name of the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text is its description")]
pub enum Construct {
    #[error("a header directive")]
    Directive,
    #[error("a carriage return as a line end")]
    CarriageReturn,
    #[error("a `using` line inside a comment or a string")]
    HiddenUsing,
    #[error("a `using` that cannot be resolved")]
    Using,
    #[error("`import` or `include`")]
    Import,
    #[error("a rune")]
    Rune,

    #[error("a generic, derived or delegating box")]
    DerivedBox,
    #[error("a box with a name that Hakorune reserves")]
    ReservedBox,
    #[error("a second box of one name")]
    SecondBox,
    #[error("top-level statements beside a `static box Main` without `main`")]
    MainWithoutEntry,
    #[error("parameters of `main` in a box that is not static")]
    InstanceMain,
    #[error("a record, enum, brand, interface or type alias")]
    TypeDeclaration,
    #[error("a global, static table or static initialiser")]
    StaticData,
    #[error("a function outside a box")]
    Function,
    #[error("a declaration inside a method")]
    NestedDeclaration,
    #[error("a computed or `once` property")]
    Property,
    #[error("an `init` or `pack` constructor")]
    Constructor,
    #[error("two methods of one name in a box")]
    Overload,
    #[error("a `uses`, `requires`, `ensures`, `invariant` or `transition` clause")]
    Contract,

    #[error("a range or range loop")]
    Range,
    #[error("`catch`, `throw`, or a clean-up after an expression")]
    Exception,
    #[error("an exit from a block expression or a clean-up")]
    NestedExit,
    #[error("concurrency")]
    Concurrency,
    #[error("`weak` or `outbox`")]
    Ownership,
    #[error("a variable named like a box")]
    VariableLikeBox,

    #[error("an integer that its suffix does not allow")]
    IntegerSuffix,
    #[error("a record literal or update")]
    Record,
    #[error("an enum variant")]
    Variant,
    #[error("a `match` on types or variants")]
    Pattern,
    #[error("the value of a block that ends in a statement")]
    BlockWithoutValue,
    #[error("a function as a value")]
    FunctionValue,
    #[error("a box as a value")]
    BoxValue,
    #[error("`new` of a core box with several arguments")]
    New,
    #[error("one of the operators `?.`, `??`, `|>` and postfix `?`")]
    Sugar,

    #[error("a method that is not modelled")]
    Method,
    #[error("a built-in function")]
    BuiltinFunction,
    #[error("a host box")]
    HostBox,
    #[error("a box that the program does not declare")]
    UnknownBox,
    #[error("a call that needs an instance")]
    InstanceCall,
    #[error("a bare call that fits several boxes")]
    AmbiguousCall,
    #[error("a bare call in a program without `static box Main`")]
    BareCallWithoutMain,

    #[error("a syntax error")]
    Syntax,
    #[error("a keyword as a name")]
    Keyword,
    #[error("a variable that is not declared")]
    Undeclared,
    #[error("a variable that is declared twice")]
    Redeclared,
    #[error("a call of a method that is not declared")]
    MissingMethod,
}

impl Construct {
    /// Whether the program is at fault, and not hakofuzz.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::Syntax | Self::Keyword | Self::Undeclared | Self::Redeclared | Self::MissingMethod)
    }

    /// A short phrase to count files and methods by.
    pub fn reason(self) -> String {
        match self {
            Self::Syntax | Self::Keyword => "syntax error".to_owned(),
            _ if self.is_mistake() => "name error".to_owned(),
            _ => format!("outside the supported subset: {self}"),
        }
    }
}
