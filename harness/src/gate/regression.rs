//! The gate against a base binary: a target that fails only the programs on which HEAD is worse than BASE.

use std::sync::Mutex;

use anyhow::Result;
use hakofuzz_oracles::{Oracle, Violation};
use rustc_hash::FxHashSet;

use crate::campaign::Named;
use crate::generate::Profile;
use crate::target::{Depth, Observations, Session, Target};
use crate::{Blame, Case, Failure, Verdict};

/// HEAD, compared with BASE. Reducing one of its failures keeps the difference between the two.
pub struct Regressions<'a> {
    head: &'a dyn Target,
    base: &'a dyn Target,
    allows_refusals: bool,
    /// The texts that BASE got wrong: those that HEAD gets right, and those that it does not.
    old_bugs: Mutex<[FxHashSet<String>; 2]>,
}

impl<'a> Regressions<'a> {
    /// Unless `allows_refusals`, it is a regression to refuse what BASE got right.
    pub fn new(head: &'a dyn Target, base: &'a dyn Target, allows_refusals: bool) -> Self {
        Self { head, base, allows_refusals, old_bugs: Mutex::default() }
    }

    /// What became of BASE's bugs, for the report.
    pub fn notes(&self, programs: &[Named]) -> Vec<String> {
        let old_bugs = self.old_bugs.lock().expect("no worker has panicked");
        let [fixed, open] = old_bugs.each_ref().map(|texts| {
            programs.iter().filter(|p| texts.contains(&p.source)).map(|p| p.name.clone()).collect::<Vec<_>>()
        });
        let fixed =
            (!fixed.is_empty()).then(|| format!("HEAD fixed {} programs: {}.", fixed.len(), super::some_of(&fixed)));
        let open = (!open.is_empty()).then(|| format!("{} programs are wrong in both, and do not count.", open.len()));
        fixed.into_iter().chain(open).collect()
    }
}

/// How bad a verdict is. A wrong run is worse than a fault that a default run does not show.
fn severity(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Failed(failure) => 1 + u8::from(failure.is_visible()),
        _ => 0,
    }
}

/// The failure of refusing a program that was right before.
pub(super) fn new_refusal(target: &str, reason: String) -> Failure {
    let lead = Violation {
        oracle: Oracle::Refusal,
        rule: "newly-refused",
        message: format!("refuses what it got right before: {reason}"),
        place: None,
    };
    Failure {
        shown: Some((String::new(), format!("refused: {reason}"))),
        detail: Some(reason),
        ..Failure::new(target, Blame::Lowering, lead)
    }
}

impl Target for Regressions<'_> {
    fn describe(&self) -> String {
        format!("{}, against {}", self.head.describe(), self.base.describe())
    }

    fn profile(&self) -> Profile {
        self.head.profile()
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new(Pair { gate: self, head: self.head.session()?, base: self.base.session()? }))
    }
}

struct Pair<'a> {
    gate: &'a Regressions<'a>,
    head: Box<dyn Session + 'a>,
    base: Box<dyn Session + 'a>,
}

impl Pair<'_> {
    fn base_verdict(&mut self, case: &Case, head: &Verdict) -> Result<Verdict> {
        self.base.judge(
            case,
            if severity(head) == 1 { Depth::Full } else { Depth::Quick },
            &mut Observations::default(),
        )
    }

    fn compare(&self, head: Verdict, base: &Verdict) -> Verdict {
        match (head, base) {
            (Verdict::Failed(_), Verdict::Inconclusive(reason)) => Verdict::Inconclusive(format!("in BASE, {reason}")),
            (head @ Verdict::Failed(_), _) if severity(&head) <= severity(base) => Verdict::Agreed(None),
            (Verdict::Refused(reason), Verdict::Agreed(_)) if !self.gate.allows_refusals => {
                new_refusal("hakorune", reason).into()
            }
            (head, _) => head,
        }
    }

    fn against_base(&mut self, case: &Case, head: Verdict) -> Result<Verdict> {
        if let Verdict::Agreed(_) | Verdict::Inconclusive(_) = head {
            return Ok(head);
        }
        let base = self.base_verdict(case, &head)?;
        Ok(self.compare(head, &base))
    }
}

impl Session for Pair<'_> {
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        let head = self.head.judge(case, depth, seen)?;
        self.against_base(case, head)
    }

    /// Also notes what BASE got wrong. A difference counts only if it shows three times in a row, since Hakorune's
    /// MIR varies from run to run.
    fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
        let verdicts = cases.iter().map(|&(case, depth)| {
            let head = self.head.judge(case, depth, seen)?;
            let base = self.base_verdict(case, &head)?;
            if severity(&base) == 2 && !matches!(head, Verdict::Refused(_) | Verdict::Inconclusive(_)) {
                let mut old_bugs = self.gate.old_bugs.lock().expect("no worker has panicked");
                old_bugs[usize::from(severity(&head) == 2)].insert(case.source().into_owned());
            }
            let verdict = self.compare(head, &base);
            if let Verdict::Failed(failure) = &verdict
                && !(self.repeats(case, failure)? && self.repeats(case, failure)?)
            {
                return Ok(Verdict::Inconclusive("the two binaries differ on it only now and then".to_owned()));
            }
            Ok(verdict)
        });
        verdicts.collect()
    }

    fn retest(&mut self, case: &Case, like: &Failure) -> Result<Verdict> {
        let head = match like.lead.oracle {
            Oracle::Refusal => self.head.judge(case, Depth::Quick, &mut Observations::default())?,
            _ => self.head.retest(case, like)?,
        };
        self.against_base(case, head)
    }

    fn command(&self, failure: &Failure) -> Vec<String> {
        self.head.command(failure)
    }

    fn routes(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.head.routes(case, failure)
    }

    fn planner_rules(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.head.planner_rules(case, failure)
    }
}
