//! The programs that a binary got right in earlier gates, which need not be put to it again when it is BASE.
//!
//! This is asked only where HEAD is right, to see what it has fixed. So a wrong entry, as of a script whose binary was
//! rebuilt, cannot change a verdict.

use std::collections::BTreeSet;

use hakofuzz_engines::Engine;
use hakofuzz_oracles::gate::{Side, Standing};
use rustc_hash::FxHashSet;

use crate::cache::{Cache, Shelf, Use};
use crate::campaign::Place;
use crate::input::Named;
use crate::results::Cell;

const ENTRY: &str = "right.json";

/// What the cache holds for some engines, one for each configuration.
pub struct Remembered<'a> {
    programs: &'a [Named],
    shelves: Vec<Shelf>,
}

/// None for a file, whose imports and `.expected` may change.
fn key(named: &Named) -> Option<u64> {
    let text = format!("{:?} {:?} {}", named.checks, named.expected, named.source);
    named.path.is_none().then(|| xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

impl<'a> Remembered<'a> {
    /// Opens the entries of these engines, which go by the hash of the binary.
    pub fn open(cache: &Cache, engines: &[&dyn Engine], programs: &'a [Named]) -> Self {
        Self { programs, shelves: engines.iter().map(|engine| cache.shelf(Use::Gate, &engine.describe())).collect() }
    }

    /// The programs that they are known to get right.
    pub fn right(&self) -> FxHashSet<Place> {
        let mut places = FxHashSet::default();
        for (engine, shelf) in self.shelves.iter().enumerate() {
            let right: FxHashSet<u64> = shelf.read(ENTRY);
            let is_right = |&program: &usize| key(&self.programs[program]).is_some_and(|key| right.contains(&key));
            places.extend((0..self.programs.len()).filter(is_right).map(|program| Place { program, engine }));
        }
        places
    }

    /// Adds the programs in whose cells their `side` is right.
    pub fn add(&self, cells: &[Cell], side: fn(&Cell) -> &Side) {
        for (engine, shelf) in self.shelves.iter().enumerate() {
            let is_right = |cell: &&Cell| {
                cell.engine == engine && cell.flaky.is_none() && side(cell).standing == Ok(Standing::Right)
            };
            let mut right: BTreeSet<u64> = shelf.read(ENTRY);
            right.extend(cells.iter().filter(is_right).filter_map(|cell| key(&self.programs[cell.program])));
            shelf.write(ENTRY, &right);
        }
    }
}
