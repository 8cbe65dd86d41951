//! What a reduction must keep true.

use hakofuzz_lang::Case;

/// Says which smaller programs will do. Any `FnMut(&Case) -> bool` is one.
pub trait Predicate {
    /// Why it wants the reduction to stop.
    type Stop;

    /// The position of the first candidate that will do. That one becomes the best program so far.
    fn first_that_holds(&mut self, candidates: &[&Case]) -> Result<Option<usize>, Self::Stop>;

    /// A cheap test that may rule a candidate out before it is proposed.
    fn might_hold(&self, _candidate: &Case) -> Result<bool, Self::Stop> {
        Ok(true)
    }

    /// How many candidates it can test at once. This changes no result.
    fn parallelism(&self) -> usize {
        1
    }

    /// How many edits the first candidate of a pass combines. More pay where [`Self::might_hold`] is seldom wrong.
    fn first_stride(&self) -> usize {
        2
    }
}

impl<F: FnMut(&Case) -> bool> Predicate for F {
    type Stop = !;

    fn first_that_holds(&mut self, candidates: &[&Case]) -> Result<Option<usize>, !> {
        Ok(candidates.iter().position(|candidate| self(candidate)))
    }
}
