//! Reduces one failing program while it keeps its bug, and makes a finding of the result.

use hakofuzz_engines::{Breakage, Halt, RouteKind};
use hakofuzz_judge::{Depth, Failure, Subject, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_oracles::Violation;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_reduce::Reduction;

use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::finding::{Exemplar, Finding};
use crate::grouping;
use crate::mechanism::Mechanisms;
use crate::repeats::{Frequency, TRIES_TO_CLEAR};
use crate::same_bug::{SameBug, Spent, Test};

/// The result of a reduction.
#[derive(Debug)]
pub struct Reduced {
    /// The smallest program found.
    pub case: Case,
    /// The finding that it makes, with no program counted yet.
    pub finding: Finding,
    /// What cut the reduction short, if anything did.
    pub cut: Option<Cut>,
    pub(crate) evidence: Evidence,
    /// Candidates that failed by another rule, one for each kind of evidence.
    pub(crate) others: Vec<(Case, Evidence)>,
}

impl Reduced {
    /// A candidate that failed by another rule, and so shows another bug.
    pub fn other_failure(&self) -> Option<&Case> {
        self.others.iter().find(|(_, other)| !other.is_akin_to(&self.evidence)).map(|(case, _)| case)
    }
}

/// Where one search ended.
struct Searched {
    case: Case,
    evidence: Evidence,
    runs: usize,
    depends_on_layout: bool,
    others: Vec<(Case, Evidence)>,
    cut: Option<Cut>,
}

/// Reduces a program that fails with this `frequency`. With several subjects, candidates are tested in parallel, to
/// the same result. If the reduction is cut short, it gives the best so far.
pub fn reduce(
    subjects: &mut [Subject],
    case: &Case,
    failure: &Failure,
    mut frequency: Frequency,
    effort: Effort,
) -> Result<Reduced, Halt> {
    let mut searched = search(subjects, case, failure, first_test(frequency, failure), effort);
    if frequency == Frequency::Always && searched.cut.is_none() && !searched.depends_on_layout {
        // The original may have failed several times in a row by chance, which fewer further tries bring out.
        let again = Frequency::of(&mut subjects[0].head, &searched.case, failure, effort.repeats_for(failure) / 2)?;
        if again != Frequency::Always || !holds_as_a_whole(&mut subjects[0], &searched, failure)? {
            frequency = Frequency::of(&mut subjects[0].head, case, failure, TRIES_TO_CLEAR)?;
            let test =
                if frequency == Frequency::Always { Some(Test::Thorough) } else { first_test(frequency, failure) };
            let again = search(subjects, case, failure, test, effort);
            searched = Searched { runs: searched.runs + again.runs, ..again };
        }
    }
    let Searched { case: smallest, evidence, runs, depends_on_layout, others, cut } = searched;
    let head = &mut subjects[0].head;
    let signature = if frequency != Frequency::Always {
        grouping::of_flaky(&evidence)
    } else if depends_on_layout {
        grouping::of_layout(case, &evidence)
    } else if cut.is_some() {
        grouping::of_unreduced(&smallest, &evidence)
    } else {
        grouping::of_reduced(&smallest, &evidence, head.routes(&smallest)?.into_iter().next())
    };
    let exemplar =
        Exemplar { original: case.source().into_owned(), runs, ..Exemplar::of(head.engine(), &smallest, failure) };
    let finding = Finding { provisional: cut.is_some(), ..Finding::new(signature, exemplar) };
    Ok(Reduced { case: smallest, finding, cut, evidence, others })
}

/// None for a failure that cannot be brought back.
fn first_test(frequency: Frequency, failure: &Failure) -> Option<Test> {
    match frequency {
        // These leave no MIR for the quick test to look at.
        Frequency::Always
            if matches!(
                failure.lead,
                Violation::Broke(Breakage::Internal { .. } | Breakage::StackOverflow | Breakage::Signal(_))
            ) =>
        {
            Some(Test::Thorough)
        }
        Frequency::Always => Some(Test::Quick),
        Frequency::Sometimes { tries } => Some(Test::Repeated(tries)),
        Frequency::Never => None,
    }
}

/// The quick test looks at one stage only. This says whether all stages together agree with it.
fn holds_as_a_whole(subject: &mut Subject, searched: &Searched, like: &Failure) -> Result<bool, Halt> {
    let Some(whole) = subject.head.judge_like(&searched.case, Depth::Full, like)?.failure() else { return Ok(false) };
    let is_as_visible = whole.visibility == Visibility::InRun || like.visibility != Visibility::InRun;
    Ok(is_as_visible && Evidence::undiagnosed(subject.head.engine(), &whole).is_akin_to(&searched.evidence))
}

fn search(subjects: &mut [Subject], case: &Case, like: &Failure, test: Option<Test>, effort: Effort) -> Searched {
    let engine = subjects[0].head.engine();
    let evidence = match test {
        Some(Test::Quick | Test::Thorough) => Evidence::of(engine, case, like),
        Some(Test::Repeated(_)) | None => Evidence::of_flaky(engine, like),
    };
    // Only BASE can say whether a smaller program was right before.
    let lacks_a_base = matches!(like.lead, Violation::NewlyRefused(_)) && subjects[0].base.is_none();
    let Some(test) = test.filter(|_| !lacks_a_base) else {
        return Searched {
            case: case.clone(),
            evidence,
            runs: 0,
            depends_on_layout: false,
            others: Vec::new(),
            cut: None,
        };
    };
    let wrong = like.wrong.clone();
    let mut predicate = SameBug {
        subjects,
        effort,
        like,
        test,
        route: None,
        is_focused: true,
        is_wide: Features::beyond_core(&case.program).is_some(),
        is_loose: false,
        evidence,
        wrong,
        runs: 0,
        others: Vec::new(),
    };
    let mut reduction = Reduction::of(case);
    let (depends_on_layout, cut) = match rounds(&mut reduction, &mut predicate) {
        Ok(true) | Err(Spent::Budget) => (false, None),
        Ok(false) => match depends_on_layout(&mut predicate.subjects[0], case, like) {
            Ok(depends) => (depends, None),
            Err(halt) => (false, Some(halt.into())),
        },
        Err(Spent::Cut(cut)) => (false, Some(cut)),
    };
    let SameBug { evidence, runs, others, .. } = predicate;
    Searched { case: reduction.into_best(), evidence, runs, depends_on_layout, others, cut }
}

/// Whether the failure vanishes when the program is printed again.
fn depends_on_layout(subject: &mut Subject, case: &Case, like: &Failure) -> Result<bool, Halt> {
    let printed = Case { written: None, ..case.clone() };
    Ok(!case.is_as_printed() && subject.head.judge_like(&printed, Depth::Full, like)?.failure().is_none())
}

/// Shrinks the program as far as it goes. False if not even its printed form shows the bug.
fn rounds(reduction: &mut Reduction, predicate: &mut SameBug) -> Result<bool, Spent> {
    if predicate.evidence.blame == Blame::Lowering
        && let [route] = &predicate.subjects[0].head.routes(reduction.best())?[..]
        && route.kind == RouteKind::Shape
    {
        predicate.route = Some(route.clone());
    }
    if !reduction.reprint(predicate)? {
        return Ok(false);
    }
    reduction.shrink(predicate)?;
    if let Test::Repeated(_) = predicate.test {
        return Ok(true);
    }
    predicate.is_focused = false;
    if predicate.evidence.mechanisms != predicate.evidence.mechanisms.only_first() {
        reduction.shrink(predicate)?;
    }
    // A mechanism may only imitate a wider bug, and a type error only follow from it. Neither may hold the program back.
    if Features::beyond_core(&reduction.best().program).is_some() && predicate.evidence.is_of_a_wrong_value() {
        predicate.is_loose = true;
        predicate.evidence.mechanisms = Mechanisms::default();
        reduction.shrink(predicate)?;
        predicate.is_loose = false;
    }
    // A second reduction would start from every mechanism that fits the result, so this one ends with them.
    loop {
        let fitting = predicate.evidence.clone().diagnosed(reduction.best(), predicate.wrong.as_ref(), Mechanisms::ALL);
        let is_settled = fitting == predicate.evidence;
        predicate.evidence = fitting;
        if is_settled || !reduction.shrink(predicate)? {
            return Ok(true);
        }
    }
}
