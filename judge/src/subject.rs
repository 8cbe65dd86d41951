//! The compiler under test with the BASE that a gate compares it with, and how often each is tried.
//!
//! A compiler's output can vary from run to run. So a ruling that rests on a failure is believed only once that
//! failure has repeated, and compilers that do not repeat themselves are compared on many tries.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_lang::Case;
use hakofuzz_oracles::DoubtKind;
use hakofuzz_oracles::gate::{self, MirCheck, Ruling, RulingOnTries, Side, Standing, Tries, Undecided, Waivers};

use crate::{Depth, Failure, Judge, Judgement, Verdict};

/// How many more times a failure of BASE must show before it excuses HEAD, and a doubt before it stands.
const REPEATS_TO_EXCUSE: usize = 2;
/// How many more times both sides must do the same before the gate is red.
const REPEATS_FOR_RED: usize = 5;
/// How many more times a program must run right before it goes on record as never failing.
const REPEATS_FOR_RECORD: usize = 7;
/// How often each side is tried once either has varied.
const TRIES: usize = 40;
/// The same, if that many leave it open.
const MORE_TRIES: usize = 160;

/// The gate's ruling on one program in one configuration.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// The ruling.
    pub ruling: Ruling,
    /// What BASE did.
    pub base: Side,
    /// What HEAD did.
    pub head: Judgement,
    /// If either side varied from try to try, how HEAD's tries went.
    pub flaky: Option<Tries>,
}

/// One configuration under test.
pub struct Subject<'e> {
    /// The compiler under test.
    pub head: Judge<'e>,
    /// The binary to compare with, if there is one.
    pub base: Option<Judge<'e>>,
    /// What the gate lets pass.
    pub waivers: Waivers,
}

impl<'e> Subject<'e> {
    /// An engine that is compared with nothing but the reference.
    pub fn new(engine: &'e dyn Engine) -> Result<Self, Halt> {
        Ok(Self { head: Judge::new(engine)?, base: None, waivers: Waivers::default() })
    }

    /// Rules on a program, given a first answer of each side. Without a binary for BASE, its answer is final.
    pub fn compare(&mut self, case: &Case, base: Side, head: Judgement) -> Result<Comparison, Halt> {
        let now = head.side();
        let ruling = gate::rule(&base, &now, self.waivers);
        // The judge has given these more time already, and each further try would take as long.
        let was_slow =
            head.doubt().is_some_and(|doubt| doubt.kind() == DoubtKind::Time) || base.standing == Err(DoubtKind::Time);
        let is_beyond_doubt = ruling.is_green() && now.standing == Ok(Standing::Right) && now.mir != MirCheck::Missed;
        let is_settled = is_beyond_doubt || was_slow || self.head.engine().capabilities().is_deterministic;
        if is_settled || self.repeats(case, ruling, &base, &now)? {
            return Ok(Comparison { ruling, base, head, flaky: None });
        }
        self.compare_tries(case, vec![base], head)
    }

    /// The same for a BASE that is on record as flaky.
    pub fn compare_with_flaky(
        &mut self,
        case: &Case,
        base: Side,
        tries: &Tries,
        head: Judgement,
    ) -> Result<Comparison, Halt> {
        let side = |standing| Side { standing: Ok(standing), ..base.clone() };
        let mut bases: Vec<_> = tries.spread_over(MORE_TRIES).map(side).collect();
        bases.resize(MORE_TRIES, base);
        self.compare_tries(case, bases, head)
    }

    /// Compares a first answer with a BASE that is `right`, on as many tries as a record needs: it is not tried again.
    pub fn compare_for_record(&mut self, case: &Case, right: Side, head: Judgement) -> Result<Comparison, Halt> {
        if head.verdict.is_agreed() && !self.head.engine().capabilities().is_deterministic {
            for _ in 0..REPEATS_FOR_RECORD {
                let again = self.head.judge(case, Depth::Run)?;
                if matches!(again.verdict, Verdict::Failed(_) | Verdict::Refused(_)) {
                    return self.compare_tries(case, vec![right], again);
                }
            }
        }
        self.compare(case, right, head)
    }

    /// Compares many tries of each side, and more if those leave it open.
    fn compare_tries(&mut self, case: &Case, mut bases: Vec<Side>, head: Judgement) -> Result<Comparison, Halt> {
        let mut heads = vec![head];
        let mut ruled = self.rule_after(TRIES, case, &mut bases, &mut heads)?;
        if ruled.ruling == Ruling::Undecided(Undecided::Unsteady) {
            ruled = self.rule_after(MORE_TRIES, case, &mut bases, &mut heads)?;
        }
        let RulingOnTries { ruling, base_at, head_at } = ruled;
        let sides: Vec<_> = heads.iter().map(Judgement::side).collect();
        let varies = |sides: &[Side]| sides.iter().any(|side| side.standing != sides[0].standing);
        let flaky = (varies(&sides) || varies(&bases)).then(|| Tries::of(&sides));
        Ok(Comparison { ruling, base: bases.swap_remove(base_at), head: heads.swap_remove(head_at), flaky })
    }

    /// Brings both sides up to so many tries, and rules on them. Without a binary for BASE, its first try is repeated.
    fn rule_after(
        &mut self,
        tries: usize,
        case: &Case,
        bases: &mut Vec<Side>,
        heads: &mut Vec<Judgement>,
    ) -> Result<RulingOnTries, Halt> {
        while heads.len() < tries {
            heads.push(self.head.judge(case, Depth::Full)?);
        }
        while bases.len() < tries {
            bases.push(match &mut self.base {
                Some(judge) => judge.judge(case, Depth::Full)?.side(),
                None => bases[0].clone(),
            });
        }
        let sides: Vec<_> = heads.iter().map(Judgement::side).collect();
        // A record does not count the tries whose MIR check was missed. Against one, it is enough that some try had it.
        let is_checked_enough = self.base.is_none() && sides.iter().any(|side| side.mir == MirCheck::Made);
        let waivers = Waivers { unchecked_mir: self.waivers.unchecked_mir || is_checked_enough, ..self.waivers };
        Ok(gate::rule_on_tries(&bases[..tries], &sides, waivers))
    }

    /// Whether what a ruling rests on happens again.
    fn repeats(&mut self, case: &Case, ruling: Ruling, base: &Side, head: &Side) -> Result<bool, Halt> {
        let rests_on_mir = |side: &Side| side.standing == Ok(Standing::Latent) || side.mir == MirCheck::Missed;
        let is_visible = matches!(head.standing, Ok(Standing::Refused | Standing::Wrong | Standing::Broke));
        let by_run = (ruling == Ruling::Red && is_visible) || !(rests_on_mir(base) || rests_on_mir(head));
        let does_as = |judge: &mut Judge, first: &Side| -> Result<bool, Halt> {
            let again = judge.judge(case, if by_run { Depth::Run } else { Depth::Full })?.side();
            let runs_right = first.standing == Ok(Standing::Latent) && again.standing == Ok(Standing::Right);
            Ok(if by_run {
                again.standing == first.standing || runs_right
            } else {
                (again.standing, again.mir) == (first.standing, first.mir)
            })
        };
        let times = if ruling == Ruling::Red { REPEATS_FOR_RED } else { REPEATS_TO_EXCUSE };
        for _ in 0..times {
            if let Some(judge) = &mut self.base
                && !does_as(judge, base)?
            {
                return Ok(false);
            }
            if !ruling.is_green() && !does_as(&mut self.head, head)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A program with imports as one file, with its failure, if that is `like` the original's.
    pub fn flattened(&mut self, case: &Case, like: &Failure) -> Result<Option<(Case, Failure)>, Halt> {
        if case.home().is_none() || case.program.methods.is_empty() {
            return Ok(None);
        }
        let flat = case.flattened();
        let Some(failure) = self.head.judge_like(&flat, Depth::Full, like)?.failure() else { return Ok(None) };
        // Without the reference, nothing else vouches that the one file means the same.
        let is_alike =
            failure.standing() == like.standing() && (case.is_evaluated() || failure.outcome() == like.outcome());
        Ok((is_alike && self.is_regression(&flat, &failure)?).then_some((flat, failure)))
    }

    /// Whether it is a regression that HEAD fails a program as `failure` says. Without a BASE, any failure counts.
    pub fn is_regression(&mut self, case: &Case, failure: &Failure) -> Result<bool, Halt> {
        let Some(judge) = &mut self.base else { return Ok(true) };
        let base = judge.judge(case, Depth::to_see(failure))?.side();
        let head = Side { standing: Ok(failure.standing()), mir: MirCheck::NotAsked, outcome: String::new() };
        Ok(gate::rule(&base, &head, self.waivers) == Ruling::Red)
    }
}
