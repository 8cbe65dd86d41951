//! From an input on which MIR and source differ to a closed program that shows it on the compiler.

mod driver;
mod own_file;
mod prove;
mod witness;

pub(crate) use own_file::OwnFile;
pub(crate) use prove::prove;
pub(crate) use witness::{Comparer, Comparison};
