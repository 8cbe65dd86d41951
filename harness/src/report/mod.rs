//! Reports: one record, in each of the forms that people and their tools read.

mod html;
mod json;
mod junit;
mod markdown;
mod model;
mod terminal;

pub use model::{Entry, Report};
