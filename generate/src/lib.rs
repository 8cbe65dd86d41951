//! The generator. One function from bytes to a program serves seeded runs, proptest and libFuzzer.
//!
//! Guarantees, for any bytes: the program is well scoped, its text parses back to the same program, it returns
//! normally within 2,000 loop iterations and calls, it prints something, and it rests on no overflow, trap or
//! index inside a character. A program comes from the grammar or from mutating a seed, and is run once in the
//! reference evaluator before it is handed out.

mod builder;
mod dice;
mod exprs;
mod feedback;
mod generator;
mod graft;
mod kind;
mod loops;
mod methods;
mod mutate;
mod origin;
mod profile;
mod rephrase;
mod seeds;
mod stmts;
mod survey;
mod swarm;
mod wider;

pub use feedback::{Feedback, Yield};
pub use generator::Generator;
pub use origin::Origin;
pub use profile::Profile;
pub use seeds::Seed;
