//! Gates: the corpus and a fixed set of generated programs, judged the same way every time.
//!
//! The built-in targets must get every program right. A real compiler has open bugs, so it is gated on having no
//! new ones: against another binary ([`Regressions`]), or against a file of known findings ([`KnownFile`]).

mod corpus;
mod excusing;
mod known;
mod regression;

pub use corpus::{Corpus, promote};
pub use excusing::Excusing;
pub use known::KnownFile;
pub use regression::Regressions;

use rayon::prelude::*;

use crate::Case;
use crate::campaign::Named;
use crate::generate::{Generator, Profile};

/// The seed of the gate's programs. `run` never picks it by itself.
const SEED: u64 = 0x6761_7465;

/// How many generated programs a gate has by default.
pub fn default_size(profile: Profile) -> u64 {
    match profile {
        Profile::Broad => 10_000,
        Profile::Hakorune => 1_000,
    }
}

/// The first `count` of the gate's generated programs.
pub fn generated(profile: Profile, count: u64) -> Vec<Named> {
    let make = |(generator, case): &mut (Generator, Case), index| {
        generator.seeded(SEED, index, 0, &[], case);
        Named { name: format!("generated/{index}"), source: case.source().into_owned() }
    };
    (0..count).into_par_iter().map_init(|| (Generator::new(profile), Case::default()), make).collect()
}

/// At most a few names, and how many more there are.
fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let more = names.len().checked_sub(SHOWN).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    names[..names.len().min(SHOWN)].join(", ") + &more.unwrap_or_default()
}
