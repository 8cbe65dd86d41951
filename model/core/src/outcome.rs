//! What running a program amounts to, and the limits on a run.

use std::fmt;

use crate::Float;

/// Bounds on one run of an evaluator or interpreter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Steps allowed: loop iterations and calls in source, blocks entered in IR.
    pub fuel: u64,
    /// Bytes of strings, arrays, maps, instances and output that the run may create in all.
    pub memory: usize,
}

impl Limits {
    /// Calls that may be active at once, and arrays that may be printed inside one another.
    pub const DEPTH: usize = 2_000;
    /// For a program that a user asked to run.
    pub const DEFAULT: Self = Self { fuel: 50_000_000, memory: 64 << 20 };
}

/// The bound that stopped a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Limit {
    /// [`Limits::fuel`].
    #[error("ran out of fuel")]
    Fuel,
    /// [`Limits::memory`].
    #[error("went past the memory limit for strings, arrays and output")]
    Memory,
    /// [`Limits::DEPTH`].
    #[error("went past the depth limit of {}", Limits::DEPTH)]
    Depth,
}

/// Why a run stopped before the program returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Trap {
    /// `/` or `%` by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// An operator, method or condition met a value of the wrong type.
    #[error("type error")]
    Type,
    /// A method was called on an instance of a user box that lacks it.
    #[error("no such method")]
    NoSuchMethod,
    /// Source only: a construct that the reference evaluator does not model was reached.
    #[error("a construct that is not modelled")]
    Unsupported,
    /// IR only: the value with this id was read before anything defined it.
    #[error("use of undefined value %{0}")]
    Undefined(u32),
    /// IR only: control cannot go on, as when a PHI has no input for the edge taken.
    #[error("malformed IR")]
    Malformed,
    /// IR only: an instruction that hakofuzz does not know was reached.
    #[error("unknown instruction")]
    UnknownOp,
    /// The run was cut short, so what the program would have done is not known.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// Behaviour that the language leaves open or that Hakorune cannot be held to. Generated and reduced programs avoid it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Caveat {
    /// A sum, difference, product or negation wrapped around.
    #[error("integer overflow")]
    Overflow,
    /// `MIN / -1` or `MIN % -1`. The language reference is silent, and the binary gives no value.
    #[error("the least integer divided by -1")]
    DivisionOverflow,
    /// A string index fell inside a character.
    #[error("an index inside a character")]
    InsideCharacter,
    /// A method was called on values for which it is not modelled, such as `substring` on an array.
    #[error("a method on values outside the subset")]
    UnmodelledMethod,
    /// A field was read or written on something other than an instance or a map.
    #[error("a field of a value that has none")]
    FieldOfBuiltin,
    /// A map or an instance was turned into text, whose form the language leaves open.
    #[error("the text of a map or a box")]
    OpaqueText,
    /// An array that holds itself was turned into text, which kills the VM.
    #[error("the text of an array that holds itself")]
    CyclicText,
    /// A float operation gave an infinity or NaN.
    #[error("a float that is not finite")]
    NotFinite,
    /// A method or `birth` of a user box was called with too many or too few arguments.
    #[error("a call with the wrong number of arguments")]
    Arity,
    /// A field of a fixed-width integer type was given another value. Hakorune checks only some such writes.
    #[error("a value that its field's type does not allow")]
    FieldRange,
    /// `new` was applied to a static box, which the language reference does not provide for.
    #[error("an instance of a static box")]
    StaticInstance,
    /// `Main.main` was called. Hakorune compiles its body into the program's entry, and leaves no function to call.
    #[error("a call of `Main.main`, which is outside the subset")]
    EntryCall,
}

impl Caveat {
    /// Whether nothing is promised of a run that rests on this, so that no compiler can be compared on it.
    pub fn rules_out_comparison(self) -> bool {
        match self {
            Self::Overflow | Self::InsideCharacter | Self::NotFinite | Self::StaticInstance => false,
            Self::DivisionOverflow
            | Self::UnmodelledMethod
            | Self::FieldOfBuiltin
            | Self::OpaqueText
            | Self::CyclicText
            | Self::Arity
            | Self::FieldRange
            | Self::EntryCall => true,
        }
    }
}

/// The result of `main`, detached from its heap.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Returned {
    /// `null`, or no `return` at all.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A string.
    Str(String),
    /// An array, as `print` shows it.
    Array(String),
    /// A float.
    Float(Float),
    /// A map or an instance, as `print` shows it.
    Opaque(String),
}

impl Returned {
    /// The exit code that a Hakorune process gives for this result.
    pub fn exit_code(&self) -> u8 {
        match *self {
            Self::Int(value) => value as u8,
            Self::Bool(value) => value.into(),
            Self::Float(value) => value.get() as i64 as u8,
            _ => 0,
        }
    }
}

impl fmt::Display for Returned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Str(text) => write!(f, "{text:?}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Array(text) | Self::Opaque(text) => f.write_str(text),
        }
    }
}

/// How a run ended.
pub type End = Result<Returned, Trap>;

/// Everything that can be observed of a run. The output borrows from the engine that ran it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome<'a> {
    /// What was printed, each print ending in a newline.
    pub output: &'a str,
    /// The result or trap.
    pub end: End,
}
