//! The search: which edits to try together, and when to stop.

use hakofuzz_lang::{Case, Program};

use crate::Predicate;
use crate::edit::Edit;
use crate::execution::Execution;
use crate::names::{self, Kept};
use crate::passes::{Pass, ROUGH, ROUND, Scope};
use crate::plain::is_plainly_written;
use crate::size::Size;
use crate::{halves, unreached};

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
    /// If the predicate holds with standard names for all but these, every candidate gets those.
    kept_names: Option<Kept>,
}

impl<'a> Reduction<'a> {
    /// Starts from a program for which the predicate holds.
    pub fn of(original: &'a Case) -> Self {
        Self { original, best: original.clone(), size: Size::of(&original.program), kept_names: None }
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
        // Much of a large program need never be put to the predicate.
        let was_cut = self.cut_at_large(predicate)?;
        Ok(self.try_names(Kept::new(), predicate)? || was_cut || self.try_unedited(predicate)?)
    }

    /// Runs the passes until none makes progress, and says whether any did.
    pub fn shrink<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        let before = self.size.clone();
        let mut idle = 0;
        for (pass, scope) in ROUND.into_iter().cycle() {
            idle = if self.is_in(scope) && self.run_pass(pass, predicate)? { 0 } else { idle + 1 };
            if idle == ROUND.len() {
                // What kept the names from being changed may have gone by now.
                if !self.rename(predicate)? {
                    break;
                }
                idle = 0;
            }
        }
        Ok(self.size != before)
    }

    /// Does only the beginning of that, which takes out whole statements and constructs.
    pub fn shrink_roughly<P: Predicate>(&mut self, predicate: &mut P) -> Result<(), P::Stop> {
        for &(pass, scope) in &ROUND[..ROUGH] {
            if self.is_in(scope) {
                self.run_pass(pass, predicate)?;
            }
        }
        Ok(())
    }

    fn is_in(&self, scope: Scope) -> bool {
        scope == Scope::All || self.size.is_wide()
    }

    /// Cuts what never ran and halves of what is left, and says whether any of it could go.
    fn cut_at_large<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        let mut was_cut = false;
        while self.take_first(unreached::cuts, predicate)? {
            was_cut = true;
        }
        while self.take_first(halves::cuts, predicate)? {
            was_cut = true;
        }
        Ok(was_cut)
    }

    /// Makes the first edit of a pass that will do, and says whether there was one.
    fn take_first<P: Predicate>(&mut self, pass: Pass, predicate: &mut P) -> Result<bool, P::Stop> {
        let (edits, mut from) = (pass(&self.best.program, &Execution::of(&self.best)), 0);
        while let Some(candidate) = self.propose(&self.best.program, &edits, from, 1, predicate)? {
            if predicate.first_that_holds(&[&candidate.case])?.is_some() {
                (self.best, self.size) = (candidate.case, candidate.size);
                return Ok(true);
            }
            from = candidate.next;
        }
        Ok(false)
    }

    /// Gives standard names to all that the predicate does not need by name, and says whether that is more than before.
    fn rename<P: Predicate>(&mut self, predicate: &mut P) -> Result<bool, P::Stop> {
        if self.kept_names.as_ref().is_some_and(Kept::is_empty) {
            return Ok(false);
        }
        let before = self.kept_names.clone();
        let members = names::of_members(&self.best.program);
        if !self.try_names(Kept::new(), predicate)? && before.is_none() && !members.is_empty() {
            self.try_names(members, predicate)?;
        }
        for name in self.kept_names.clone().unwrap_or_default() {
            let fewer: Kept = self.kept_names.iter().flatten().filter(|other| **other != name).cloned().collect();
            if !fewer.is_empty() {
                self.try_names(fewer, predicate)?;
            }
        }
        Ok(self.kept_names != before)
    }

    fn try_names<P: Predicate>(&mut self, kept: Kept, predicate: &mut P) -> Result<bool, P::Stop> {
        let before = self.kept_names.replace(kept);
        let holds = self.try_unedited(predicate)?;
        if !holds {
            self.kept_names = before;
        }
        Ok(holds)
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
        let mut shown = self.kept_names.as_ref().map_or_else(|| tree.clone(), |kept| names::standard(&tree, kept));
        shown.drop_empty_boxes();
        let text = shown.to_string();
        let case = Case::parse(text, self.original.nearby_limits()).ok()?;
        // A method that an edit has broken is read back as text that is not modelled.
        if case.program.unsupported().count() > shown.unsupported().count() {
            return None;
        }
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
