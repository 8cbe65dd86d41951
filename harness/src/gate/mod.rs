//! Gates: the corpus and a fixed suite of programs, judged the same way every time.
//!
//! The built-in lowerings must get every program right. A real compiler has open bugs, so it is gated on being no
//! worse than BASE: another binary, or a file of known findings ([`KnownFile`]). Either way the rulings are those of
//! [`hakofuzz_oracles::gate::rule`].

mod corpus;
mod fixes;
mod known;
mod known_baseline;
mod known_format_1;
mod known_reader;
mod known_writer;
mod notes;
mod remembered;
mod suite;
mod suite_file;

pub use corpus::Corpus;
pub use fixes::Judged;
pub use known::KnownFile;
pub use known_baseline::KnownBaseline;
pub use notes::notes;
pub use remembered::Remembered;
pub use suite::{Stock, Suite};
pub use suite_file::SuiteFile;
pub(crate) use suite_file::spread;
