//! Reduces one failing program while it keeps its bug, and makes a finding of the result.

use hakofuzz_engines::{Engine, Halt, RouteKind};
use hakofuzz_judge::{Depth, Failure, Subject, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_oracles::Violation;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_reduce::Reduction;

use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::finding::{Exemplar, Finding};
use crate::layout;
use crate::mechanism::Mechanisms;
use crate::needs::{self, Need};
use crate::repeats::{Frequency, TRIES_TO_CLEAR};
use crate::same_bug::{SameBug, Spent, Test};
use crate::signature::{Layout, Signature};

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
    /// What of its layout the failure needs, if it vanishes when the program is printed again.
    layout: Option<Layout>,
    /// Whether the test missed the failure even in the program that it started from.
    has_missed: bool,
    others: Vec<(Case, Evidence)>,
    cut: Option<Cut>,
}

/// Reduces a program that fails with this `frequency`. With several subjects, candidates are tested in parallel, to
/// the same result. If the reduction is cut short, it gives the best so far.
pub fn reduce(
    subjects: &mut [Subject],
    case: &Case,
    failure: &Failure,
    frequency: Frequency,
    effort: Effort,
) -> Result<Reduced, Halt> {
    reduce_while_it_has(&[], subjects, case, failure, frequency, effort)
}

/// The same, but it gives up as soon as the failure turns out not to need one of some constructs.
pub(crate) fn reduce_while_it_has(
    wanted: &[Need],
    subjects: &mut [Subject],
    case: &Case,
    failure: &Failure,
    mut frequency: Frequency,
    effort: Effort,
) -> Result<Reduced, Halt> {
    let mut searched = search(subjects, case, failure, first_test(frequency), wanted, effort);
    let mut whole = None;
    if frequency == Frequency::Always && searched.cut.is_none() && searched.layout.is_none() {
        // The original may have failed several times in a row by chance, which fewer further tries bring out.
        let again = Frequency::of(&mut subjects[0].head, &searched.case, failure, effort.repeats_for(failure) / 2)?;
        whole = as_a_whole(&mut subjects[0], &searched, failure)?;
        if again != Frequency::Always || whole.is_none() || searched.has_missed {
            frequency = Frequency::of(&mut subjects[0].head, case, failure, TRIES_TO_CLEAR)?;
            let test = if frequency == Frequency::Always { Some(Test::Thorough) } else { first_test(frequency) };
            let again = search(subjects, case, failure, test, wanted, effort);
            searched = Searched { runs: searched.runs + again.runs, ..again };
            whole = if searched.cut.is_none() { as_a_whole(&mut subjects[0], &searched, failure)? } else { None };
        }
    }
    let Searched { case: smallest, evidence, runs, layout, others, cut, .. } = searched;
    let (has_a_base, head) = (subjects[0].base.is_some(), &mut subjects[0].head);
    let mut signature = if frequency != Frequency::Always {
        Signature::of_flaky(&evidence)
    } else if let Some(layout) = layout {
        Signature::of_layout(&smallest, &evidence, layout)
    } else if cut.is_some() {
        Signature::of_unreduced(&smallest, &evidence)
    } else {
        Signature::of_reduced(&smallest, &evidence, head.routes(&smallest)?.into_iter().next(), whole.as_ref())
    };
    let outcome = whole.as_ref().map_or_default(Failure::outcome);
    signature.regression = has_a_base.then(|| xxhash_rust::xxh3::xxh3_64((outcome + &smallest.source()).as_bytes()));
    let exemplar =
        Exemplar { original: case.source().into_owned(), runs, ..Exemplar::of(head.engine(), &smallest, failure) };
    let finding = Finding { provisional: cut.is_some(), ..Finding::new(signature, exemplar, failure) };
    Ok(Reduced { case: smallest, finding, cut, evidence, others })
}

impl Finding {
    /// The finding that a program makes on an engine by itself, if it fails there and can be reduced in time.
    pub fn of_program(engine: &dyn Engine, case: &Case, effort: Effort) -> Result<Option<Self>, Halt> {
        let mut subject = Subject::new(engine)?;
        let Some(failure) = subject.head.examine(case)?.failure() else { return Ok(None) };
        let frequency = Frequency::of(&mut subject.head, case, &failure, effort.repeats)?;
        let reduced = reduce(&mut [subject], case, &failure, frequency, effort)?;
        Ok(reduced.cut.is_none().then_some(reduced.finding))
    }
}

/// None for a failure that cannot be brought back.
fn first_test(frequency: Frequency) -> Option<Test> {
    match frequency {
        Frequency::Always => Some(Test::Quick),
        Frequency::Sometimes { tries } => Some(Test::Repeated(tries)),
        Frequency::Never => None,
    }
}

/// The quick test looks at one stage only. This gives the failure that all stages together show, if they agree with it.
fn as_a_whole(subject: &mut Subject, searched: &Searched, like: &Failure) -> Result<Option<Failure>, Halt> {
    let whole = subject.head.judge_like(&searched.case, Depth::Full, like)?.failure();
    Ok(whole.filter(|whole| {
        let is_as_visible = whole.visibility == Visibility::InRun || like.visibility != Visibility::InRun;
        is_as_visible && Evidence::undiagnosed(subject.head.engine(), whole).is_akin_to(&searched.evidence)
    }))
}

fn search(
    subjects: &mut [Subject],
    case: &Case,
    like: &Failure,
    test: Option<Test>,
    wanted: &[Need],
    effort: Effort,
) -> Searched {
    let engine = subjects[0].head.engine();
    let evidence = match test {
        Some(Test::Quick | Test::Thorough) => Evidence::of(engine, case, like),
        Some(Test::Repeated(_)) | None => Evidence::of_flaky(engine, like),
    };
    // Only BASE can say whether a smaller program was right before.
    let lacks_a_base = matches!(like.lead, Violation::NewlyRefused(_)) && subjects[0].base.is_none();
    let Some(test) = test.filter(|_| !lacks_a_base) else {
        let (case, others) = (case.clone(), Vec::new());
        return Searched { case, evidence, runs: 0, layout: None, has_missed: false, others, cut: None };
    };
    let mut predicate = SameBug { wanted, ..SameBug::new(subjects, case, like, evidence, test, effort) };
    let mut reduction = Reduction::of(case);
    let is_printable = rounds(&mut reduction, &mut predicate);
    let (mut smallest, mut layout) = (reduction.into_best(), None);
    let is_lost_in_print = matches!(is_printable, Ok(false));
    let spent = match is_printable {
        Ok(false) => layout::reduce(&mut predicate, &mut smallest, &mut layout).err(),
        other => other.err(),
    };
    let cut = if let Some(Spent::Cut(cut)) = spent { Some(cut) } else { None };
    let SameBug { evidence, runs, others, .. } = predicate;
    Searched { case: smallest, evidence, runs, has_missed: is_lost_in_print && layout.is_none(), layout, others, cut }
}

/// Takes out of a steadily failing program the statements and constructs that it plainly does not need, and gives
/// what is left with its evidence. A whole reduction begins with the same tests, and finds their answers in the memo.
pub(crate) fn reduce_roughly(
    subject: &mut Subject,
    case: &Case,
    failure: &Failure,
    evidence: Evidence,
    effort: Effort,
) -> Result<Option<(Case, Evidence)>, Cut> {
    let mut predicate = SameBug::new(std::slice::from_mut(subject), case, failure, evidence, Test::Quick, effort);
    let mut reduction = Reduction::of(case);
    let shrunk = begin(&mut reduction, &mut predicate).and_then(|is_printable| {
        if is_printable {
            reduction.shrink_roughly(&mut predicate)?;
        }
        Ok(is_printable)
    });
    match shrunk {
        Ok(true) => Ok(Some((reduction.into_best(), predicate.evidence))),
        Ok(false) | Err(Spent::Budget) => Ok(None),
        Err(Spent::Cut(cut)) => Err(cut),
    }
}

/// Pins the route where it must be kept, and prints the program again. False if that loses the bug.
fn begin(reduction: &mut Reduction, predicate: &mut SameBug) -> Result<bool, Spent> {
    if predicate.evidence.blame == Blame::Lowering
        && let [route] = &predicate.subjects[0].head.routes(reduction.best())?[..]
        && route.kind == RouteKind::Shape
    {
        predicate.route = Some(route.clone());
    }
    reduction.reprint(predicate)
}

/// Whether a program has any construct or form of box that the core subset lacks.
fn is_wider(case: &Case) -> bool {
    Features::beyond_core(&case.program).is_some() || needs::forms(&case.program).next().is_some()
}

/// Shrinks the program as far as it goes. False if not even its printed form shows the bug.
fn rounds(reduction: &mut Reduction, predicate: &mut SameBug) -> Result<bool, Spent> {
    if !begin(reduction, predicate)? {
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
    if is_wider(reduction.best()) && predicate.evidence.is_of_a_wrong_value() {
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
