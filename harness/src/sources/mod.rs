//! The user's source files, with all that they import.

mod admission;
mod examples;
mod expected;
mod manifest;
mod resolve;
mod resolver;
mod seeds;
mod source;

pub use admission::Admission;
pub use examples::examples_in;
pub use resolver::Resolver;
pub use seeds::Seeds;
pub use source::Source;
pub(crate) use source::stands_alone;
