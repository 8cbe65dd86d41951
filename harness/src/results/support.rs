//! How many of the methods in some files the reference supports.

use std::collections::BTreeMap;

use hakofuzz_lang::{Construct, MethodKind, Program};
use serde::{Deserialize, Serialize};

/// Counts of methods.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support {
    /// Those that are Hakorune, having no syntax or name error.
    pub total: u64,
    /// Those that have one.
    #[serde(default)]
    pub mistaken: u64,
    /// Those with no construct that is not modelled.
    pub supported: u64,
    /// The rest of the total, by the first such construct.
    pub unsupported: BTreeMap<String, u64>,
}

impl Support {
    /// Counts the methods of a file, without those that it imports.
    pub(crate) fn count(&mut self, program: &Program) {
        let own = program.methods.values().filter(|method| method.span.file() == 0);
        for method in own.filter(|method| method.kind != MethodKind::Initialiser) {
            let construct = method.verbatim.map(|verbatim| program[verbatim].cause.construct);
            if construct.is_some_and(Construct::is_mistake) {
                self.mistaken += 1;
                continue;
            }
            self.total += 1;
            match construct {
                Some(construct) => *self.unsupported.entry(construct.to_string()).or_default() += 1,
                None => self.supported += 1,
            }
        }
    }

    /// Adds the counts of other files.
    pub(crate) fn add(&mut self, other: Self) {
        self.total += other.total;
        self.mistaken += other.mistaken;
        self.supported += other.supported;
        for (construct, count) in other.unsupported {
            *self.unsupported.entry(construct).or_default() += count;
        }
    }
}
