//! What a campaign's engines are held to.

use hakofuzz_engines::Engine;
use hakofuzz_judge::Judgement;
use hakofuzz_oracles::gate::{MirCheck, Side, Standing, Tries};
use rustc_hash::FxHashSet;

/// The BASE of the gate's table.
#[derive(Clone, Copy, Default)]
pub enum Baseline<'a> {
    /// None: any program may be refused, and none may fail.
    #[default]
    Nothing,
    /// The same, and each program is tried again, since it will go on record.
    Recording,
    /// Other engines.
    Engines(&'a Bases<'a>),
    /// What an engine did at some earlier time.
    Recorded(&'a dyn Recorded),
}

/// One program of a list, on one engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    /// The position of the program.
    pub program: usize,
    /// The position of the engine.
    pub engine: usize,
}

/// The engines that are BASE, and what is known besides.
#[derive(Default)]
pub struct Bases<'a> {
    /// One for each engine under test.
    pub engines: Vec<&'a dyn Engine>,
    /// Where they are known to be right.
    pub right: FxHashSet<Place>,
    /// A regression is let pass if this has the program with HEAD's standing.
    pub accepted: Option<&'a dyn Recorded>,
}

/// A record of what BASE did.
pub trait Recorded: Sync {
    /// What it did with the program at this position, in the configuration of `engine`. A record that tells less
    /// apart than the gate does is read in the light of what HEAD does `now`.
    fn side(&self, program: usize, engine: &dyn Engine, now: &Judgement) -> Side;

    /// Whether it did that in a file with other programs, and got the program right alone.
    fn fails_only_when_shared(&self, program: usize, engine: &dyn Engine) -> bool;

    /// If it did that only now and then, how its tries went.
    fn tries(&self, program: usize, engine: &dyn Engine) -> Option<&Tries>;
}

/// A BASE that has this standing, and allows each check that `engine` says it allows.
pub fn standard(standing: Standing, engine: &dyn Engine) -> Side {
    let mir = if engine.capabilities().withheld.is_empty() { MirCheck::Made } else { MirCheck::NotAsked };
    Side { mir, ..Side::checked(standing) }
}
