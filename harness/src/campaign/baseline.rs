//! What a campaign's engines are held to.

use hakofuzz_engines::Engine;
use hakofuzz_judge::Judgement;
use hakofuzz_oracles::gate::{MirCheck, Side, Standing, Tries};

/// The BASE of the gate's table.
#[derive(Clone, Copy, Default)]
pub enum Baseline<'a> {
    /// None: any program may be refused, and none may fail.
    #[default]
    Nothing,
    /// The same, and whatever is not right is tried again, since it will go on record.
    Recording,
    /// Other engines, one for each engine under test.
    Engines(&'a [&'a dyn Engine]),
    /// What an engine did at some earlier time.
    Recorded(&'a dyn Recorded),
}

/// A record of what BASE did.
pub trait Recorded: Sync {
    /// What it did with the program at this position, in the configuration of `engine`. A record that tells less
    /// apart than the gate does is read in the light of what HEAD does `now`.
    fn side(&self, program: usize, engine: &dyn Engine, now: &Judgement) -> Side;

    /// If it did that only now and then, how its tries went.
    fn tries(&self, program: usize, engine: &dyn Engine) -> Option<&Tries>;
}

/// A BASE that has this standing, and allows each check that `engine` says it allows.
pub fn standard(standing: Standing, engine: &dyn Engine) -> Side {
    let mir = if engine.capabilities().withheld.is_empty() { MirCheck::Made } else { MirCheck::NotAsked };
    Side { mir, ..Side::checked(standing) }
}
