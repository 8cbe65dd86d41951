//! The search: which edits to try together, and when to stop.

use hakofuzz_lang::{Case, Program};

use crate::Predicate;
use crate::canonical::with_standard_names;
use crate::edit::Edit;
use crate::execution::Execution;
use crate::passes::{PASSES, Pass};
use crate::plain::is_plainly_written;
use crate::size::Size;

/// A program to test.
struct Candidate {
    case: Case,
    size: Size,
    /// The tree that the remaining edits of its pass refer to.
    tree: Program,
    /// The names of the edits that it combines.
    edits: Vec<&'static str>,
    /// The index of the first edit after those.
    next: usize,
}

/// The reduction of one program. It can be stopped at any point, and keeps the best program so far.
#[derive(Debug)]
pub struct Reduction<'a> {
    original: &'a Case,
    best: Case,
    size: Size,
    /// Whether the predicate holds with standard names, which every candidate then gets.
    has_standard_names: bool,
}

impl<'a> Reduction<'a> {
    /// Starts from a program for which the predicate holds.
    pub fn of(original: &'a Case) -> Self {
        Self { original, best: original.clone(), size: Size::of(&original.program), has_standard_names: false }
    }

    /// The smallest program so far.
    pub fn best(&self) -> &Case {
        &self.best
    }

    /// The same, by value.
    pub fn into_best(self) -> Case {
        self.best
    }

    /// Tries the program as the printer writes it. If the predicate does not hold for that, no edit can help.
    pub fn reprint<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        if self.rename(predicate)? {
            return Ok(true);
        }
        self.try_unedited(predicate)
    }

    /// Runs the passes until none makes progress, and says whether any did.
    pub fn shrink<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        let before = self.size.clone();
        let mut idle = 0;
        for &pass in PASSES.iter().cycle() {
            idle = if self.run_pass(pass, predicate)? { 0 } else { idle + 1 };
            if idle == PASSES.len() {
                // What kept the names from being changed may have gone by now.
                if self.has_standard_names || !self.rename(predicate)? {
                    break;
                }
                idle = 0;
            }
        }
        Ok(self.size != before)
    }

    fn rename<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        self.has_standard_names = true;
        self.has_standard_names = self.try_unedited(predicate)?;
        Ok(self.has_standard_names)
    }

    fn try_unedited<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        let Some(candidate) = self.admit(self.best.program.clone()) else { return Ok(false) };
        let holds = predicate.first_that_holds(&[&candidate.case])?.is_some();
        if holds {
            (self.best, self.size) = (candidate.case, candidate.size);
        }
        Ok(holds)
    }

    /// Turns a tree into a candidate, if it parses and is no more doubtful or odd than what it came from.
    fn admit(&self, tree: Program) -> Option<Candidate> {
        let mut shown = if self.has_standard_names { with_standard_names(&tree) } else { tree.clone() };
        shown.drop_empty_boxes();
        let text = shown.to_string();
        let case = Case::parse(text, self.original.nearby_limits()).ok()?;
        let ends_as_the_original = case.end.as_ref().err() == self.original.end.as_ref().err()
            && case.usage.caveat == self.original.usage.caveat;
        let is_plain_enough = is_plainly_written(&case.program) || !is_plainly_written(&self.best.program);
        if !(case.is_sound() || ends_as_the_original) || !is_plain_enough {
            return None;
        }
        Some(Candidate { size: Size::of(&case.program), case, tree, edits: Vec::new(), next: 0 })
    }

    /// Applies edits from `from` on, until `stride` of them have made the program smaller.
    fn propose<P: Predicate>(
        &self,
        tree: &Program,
        edits: &[Edit],
        from: usize,
        stride: usize,
        predicate: &P,
    ) -> Result<Option<Candidate>, P::Stop> {
        let mut proposed: Option<Candidate> = None;
        let mut taken = Vec::new();
        for (index, edit) in edits.iter().enumerate().skip(from) {
            let (base, size) = proposed.as_ref().map_or((tree, &self.size), |last| (&last.tree, &last.size));
            let edited = edit.applied_to(base);
            if edited != *base
                && let Some(candidate) = self.admit(edited)
                && candidate.size < *size
                && predicate.might_hold(&candidate.case)?
            {
                taken.push(edit.name);
                proposed = Some(Candidate { next: index + 1, ..candidate });
                if taken.len() == stride {
                    break;
                }
            }
        }
        Ok(proposed.map(|candidate| Candidate { edits: taken, ..candidate }))
    }

    /// Runs one pass, and says whether it made progress. The stride doubles after a success, and halves after a failure.
    fn run_pass<P: Predicate>(&mut self, pass: Pass, predicate: &mut P) -> Result<bool, P::Stop> {
        let mut tree = self.best.program.clone();
        let edits = pass(&tree, &Execution::of(&self.best));
        let (mut from, mut stride) = (0, predicate.first_stride());
        let mut has_progressed = false;
        loop {
            // The candidates that would come next if each one failed.
            let mut candidates = Vec::new();
            while candidates.len() < predicate.parallelism()
                && let Some(candidate) = self.propose(&tree, &edits, from, stride, predicate)?
            {
                match candidate.edits.len() {
                    1 => (from, stride) = (candidate.next, 1),
                    count => stride = count / 2,
                }
                candidates.push(candidate);
            }
            if candidates.is_empty() {
                return Ok(has_progressed);
            }
            let cases: Vec<_> = candidates.iter().map(|candidate| &candidate.case).collect();
            if let Some(position) = predicate.first_that_holds(&cases)? {
                let kept = candidates.swap_remove(position);
                tracing::debug!("reduced: {}", kept.edits.join("; "));
                (from, stride) = (kept.next, 2 * kept.edits.len());
                (self.best, self.size, tree) = (kept.case, kept.size, kept.tree);
                has_progressed = true;
            }
        }
    }
}
