//! The Hakorune language: syntax, scopes, ownership and the reference evaluator.
//!
//! ```
//! use hakofuzz_core::Limits;
//! use hakofuzz_lang::{Evaluator, parse};
//!
//! let program = parse("static box Main { main() { print(6 * 7) } }")?;
//! assert_eq!(Evaluator::default().run(&program, &[], Limits::DEFAULT, &mut ()).output, "42\n");
//! # Ok::<(), hakofuzz_lang::ParseError>(())
//! ```

mod ast;
mod case;
mod construct;
mod error;
mod eval;
pub mod features;
mod invocation;
pub mod ownership;
mod parse;
mod print;
mod program;
mod prune;
pub mod shape;
mod source;
mod walk;

pub use ast::*;
pub use case::{Basis, Case, Home, Incomparable};
pub use construct::{Construct, Unsupported};
pub use error::{ParseError, ParseErrorKind};
pub use eval::{Caller, Evaluator, Flow, Hooks, Usage};
pub use invocation::Invocation;
pub use parse::{MAX_NESTING, imports_of, parse, parse_alone, parse_with_imports};
pub use print::quoted;
pub use program::Program;
pub use source::{ImportTarget, Importer, SourceFile, Span};
