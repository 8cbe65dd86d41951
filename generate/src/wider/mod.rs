//! The language beyond the core subset: boxes, maps, nested collections, floats, `match`, block expressions and
//! clean-ups.
//!
//! The core grammar offers each expression and statement to this one first, and this one fills its own operands and
//! blocks from the core grammar. So every construct of either can stand inside every construct of the other.

mod builtins;
mod calls;
mod classes;
mod control;
mod forms;
mod layout;
mod lift;
mod mixed;
mod mutate;
mod observe;
mod places;
mod program;
mod stmts;
mod values;

pub(crate) use forms::{write_as_a_script, write_flows};
pub(crate) use layout::{declare_classes_first, is_unambiguous};
