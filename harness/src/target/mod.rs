//! Targets: the compilers under test, each behind one adapter.
//!
//! To test another lowering, wrap it in a [`Lowering`]. Anything else can implement [`Target`].

mod any;
mod builtin;
mod command;
pub mod hakorune;
mod lowering;
mod observations;
mod panics;
mod process;

use anyhow::Result;

pub use any::AnyOf;
pub use builtin::BuiltIn;
pub use command::{CommandTarget, Config};
pub use lowering::Lowering;
pub use observations::Observations;
pub(crate) use panics::catch as catch_panic;

use crate::generate::Profile;
use crate::{Case, Failure, Verdict};

/// How many oracles a program is put before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Those that are cheap on this target.
    Quick,
    /// All of them.
    Full,
}

/// A compiler under test.
pub trait Target: Sync {
    /// What is being tested, in a few words. Runs can be resumed and merged only if this is the same.
    fn describe(&self) -> String;

    /// The mix of programs that suits it. A target with the Hakorune profile also gets feedback.
    fn profile(&self) -> Profile {
        Profile::Broad
    }

    /// The state that one worker needs.
    fn session(&self) -> Result<Box<dyn Session + '_>>;
}

/// One worker's use of a target. An error means that the harness cannot go on; a wrong program is a [`Verdict`].
pub trait Session: Send {
    /// Judges one program, whose reference run has finished.
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict>;

    /// Judges several programs as fast as it can.
    fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
        cases.iter().map(|&(case, depth)| self.judge(case, depth, seen)).collect()
    }

    /// Judges a program with all oracles.
    fn examine(&mut self, case: &Case) -> Result<Verdict> {
        self.judge(case, Depth::Full, &mut Observations::default())
    }

    /// Judges a program only as far as is needed to see whether it fails `like` another.
    fn retest(&mut self, case: &Case, _like: &Failure) -> Result<Verdict> {
        self.examine(case)
    }

    /// Whether a program that has failed fails again, run alone.
    fn repeats(&mut self, case: &Case, failure: &Failure) -> Result<bool> {
        Ok(matches!(self.retest(case, failure)?, Verdict::Failed(_)))
    }

    /// The words of a command that shows the failure, when the path of the program is added at its end or in place
    /// of `{file}`.
    fn command(&self, failure: &Failure) -> Vec<String>;

    /// The route of each outermost loop of a program, in order, as far as the target tells.
    fn routes(&mut self, _case: &Case, _failure: &Failure) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The planner's rules for a failing program, if it fails the same way when the target is made to name them.
    fn planner_rules(&mut self, _case: &Case, _failure: &Failure) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
