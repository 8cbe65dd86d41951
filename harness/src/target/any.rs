//! Several targets as one, so that each program still has one verdict.

use anyhow::Result;

use super::{Depth, Observations, Session, Target};
use crate::generate::Profile;
use crate::{Case, Failure, Verdict};

/// Fails a program if any target does; the first that does gets the finding. Otherwise a program agrees if any
/// target agrees.
pub struct AnyOf(pub Vec<Box<dyn Target>>);

impl Target for AnyOf {
    fn describe(&self) -> String {
        self.0.iter().map(|target| target.describe()).collect::<Vec<_>>().join("; ")
    }

    fn profile(&self) -> Profile {
        self.0.first().map(|target| target.profile()).unwrap_or_default()
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new(Sessions(self.0.iter().map(|target| target.session()).collect::<Result<_>>()?)))
    }
}

struct Sessions<'a>(Vec<Box<dyn Session + 'a>>);

fn weight(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Failed(_) => 3,
        Verdict::Agreed(_) => 2,
        Verdict::Refused(_) => 1,
        Verdict::Inconclusive(_) => 0,
    }
}

impl Session for Sessions<'_> {
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        Ok(self.screen(&[(case, depth)], seen)?.remove(0))
    }

    fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
        let mut verdicts = vec![Verdict::Inconclusive("there is no target".into()); cases.len()];
        for (part, session) in self.0.iter_mut().enumerate() {
            for (known, mut new) in verdicts.iter_mut().zip(session.screen(cases, seen)?) {
                if let Verdict::Failed(failure) = &mut new {
                    failure.part = part;
                }
                if part == 0 || weight(&new) > weight(known) {
                    *known = new;
                }
            }
        }
        Ok(verdicts)
    }

    fn retest(&mut self, case: &Case, like: &Failure) -> Result<Verdict> {
        self.0[like.part].retest(case, like)
    }

    fn repeats(&mut self, case: &Case, failure: &Failure) -> Result<bool> {
        self.0[failure.part].repeats(case, failure)
    }

    fn command(&self, failure: &Failure) -> Vec<String> {
        self.0[failure.part].command(failure)
    }

    fn routes(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.0[failure.part].routes(case, failure)
    }

    fn planner_rules(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.0[failure.part].planner_rules(case, failure)
    }
}
