//! The generator. One function from bytes to a program serves seeded runs, proptest and libFuzzer.
//!
//! Guarantees, for any bytes: the program is well scoped, its text parses back to the same program, it returns
//! normally within 2,000 loop iterations and calls, it prints something, and it rests on no overflow, trap or
//! index inside a character. A program comes from the grammar or from mutating a seed, and is run once in the
//! reference evaluator before it is handed out.
//!
//! The gate's suite also draws on [`Sweep`]s, [`with_many_inputs`] and [`with_every_value_printed`], and a retest on
//! [`variant`]s.

mod builder;
mod dice;
mod exprs;
mod feedback;
mod generator;
mod graft;
mod ingredients;
mod inputs;
mod kept;
mod kind;
mod loops;
mod methods;
mod mutate;
mod near;
mod observed;
mod origin;
mod pairs;
mod plain_prints;
mod predictor;
mod profile;
mod rephrase;
mod seeds;
mod small_loop;
mod stmts;
mod survey;
mod swarm;
mod sweep;
mod tried;
mod wider;

pub use feedback::{Feedback, Risks, Yield};
pub use generator::Generator;
pub use ingredients::Ingredients;
pub use inputs::with_many_inputs;
pub use near::variant;
pub use observed::with_every_value_printed;
pub use origin::Origin;
pub use pairs::construct_pairs;
pub use profile::Profile;
pub use seeds::Seed;
pub use sweep::{Sweep, native_sweeps};
