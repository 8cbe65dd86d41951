//! What a run has found, and how that is stored. Results add up in any order to the same total, which is what lets
//! blocks, jobs, shards and resumed runs agree.

mod audit;
mod changes;
mod finding_file;
mod gating;
mod histogram;
mod inheritance;
mod learning;
mod merge;
mod progress;
mod reach;
mod record;
mod shard;
mod skipped;
mod stored;
mod support;
mod totals;
mod unevaluated;

pub use audit::{AuditResults, ControlFlow, MethodPlace, Miscompiled, Remark};
pub use changes::{Changes, Earlier};
pub use finding_file::FindingFile;
pub use gating::{Fix, Gating};
pub use histogram::Histogram;
pub use inheritance::{Inheritance, Inherited, Merit};
pub(crate) use learning::{Knowledge, Learning, Lessons};
pub use merge::merge;
pub use progress::Progress;
pub use reach::{CompilerFile, FileReach, Reach};
pub use record::{Plan, Record, Status, Tested};
pub use shard::Shard;
pub use skipped::{Skip, SkipKind, Skipped};
pub use stored::{FindingFolder, REDUCED, TEST, findings_at};
pub use support::Support;
pub use totals::{Cell, Refusal, Results};
pub use unevaluated::JudgedBy;
