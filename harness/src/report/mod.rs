//! Reports: one record, in each of the forms that people and their tools read.

mod audit;
mod html;
mod json;
mod junit;
mod markdown;
mod model;
mod reach;
mod sarif;
mod terminal;

pub use model::{Entry, Report};
