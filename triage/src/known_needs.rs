//! The bugs that one block has met in a native back end, and the programs that probably have them.
//!
//! No change of a program's meaning imitates such a bug, since a wrong value there is a handle or an address. What
//! tells is whether the program has all that the bug's smallest program needs. The bugs of the front end are known in
//! the same way here, so that they take little of the back end's time.

use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::Blame;

use crate::defect::Defect;
use crate::evidence::Evidence;
use crate::family::Family;
use crate::finding::Finding;
use crate::needs::{Need, Needs};

/// A bug, as one reduction has shown it.
#[derive(Debug)]
struct Bug {
    /// The id that it is stored under.
    id: String,
    family: Family,
    blame: Blame,
    defect: Option<Defect>,
    /// Empty if its defect names it.
    needs: Vec<Need>,
    /// How many failures were taken for it since a reduction last showed that to be rash.
    times: u32,
}

impl Bug {
    /// The 8th, 64th, 512th... failure that is taken for it is reduced all the same.
    fn is_due_for_a_check(&self) -> bool {
        let is_a_power_of_eight = self.times.is_power_of_two() && self.times.ilog2().is_multiple_of(3);
        !self.needs.is_empty() && self.times > 1 && is_a_power_of_eight
    }
}

/// What is thought of a failure before it is reduced.
pub(crate) enum Guess {
    /// It has the bug with this id.
    Known(String),
    /// It must be reduced, perhaps only to check on the bug at this position.
    Open(Option<usize>),
}

#[derive(Debug, Default)]
pub(crate) struct KnownNeeds(Vec<Bug>);

impl KnownNeeds {
    /// The position of the bug that fits a failure and asks the most of it.
    fn likeliest(&self, case: &Case, evidence: &Evidence) -> Option<usize> {
        let needs = Needs::for_stage(case, evidence.blame);
        let fits = |bug: &Bug| bug.blame == evidence.blame && bug.defect == evidence.defect && needs.meet(&bug.needs);
        let fitting = self.0.iter().enumerate().filter(|(_, bug)| fits(bug));
        fitting.max_by_key(|(_, bug)| bug.needs.len()).map(|(position, _)| position)
    }

    /// The id of that bug.
    pub fn id_for(&self, case: &Case, evidence: &Evidence) -> Option<String> {
        self.likeliest(case, evidence).map(|position| self.0[position].id.clone())
    }

    pub fn guess(&mut self, case: &Case, evidence: &Evidence) -> Guess {
        let Some(position) = self.likeliest(case, evidence) else { return Guess::Open(None) };
        let bug = &mut self.0[position];
        bug.times += 1;
        if bug.is_due_for_a_check() { Guess::Open(Some(position)) } else { Guess::Known(bug.id.clone()) }
    }

    /// Takes note of what a reduction has found, where the bug at a position was `suspected`.
    pub fn learn(&mut self, finding: &Finding, suspected: Option<usize>) {
        let (signature, family) = (&finding.signature, Family::of(&finding.signature));
        let (blame, defect) = (signature.traits.blame, signature.traits.defect.clone());
        if !signature.is_reduced_and_steady() || self.0.iter().any(|bug| bug.blame == blame && bug.family == family) {
            return;
        }
        if let Some(position) = suspected {
            self.0[position].times = 0;
        }
        let needs = if blame == Blame::Backend { family.needs.clone() } else { signature.constructs.essential() };
        self.0.push(Bug { id: signature.variant_id(), family, blame, defect, needs, times: 0 });
    }

    /// The position of each bug of the back end whose needs are met.
    pub fn met_by<'a>(&'a self, needs: &'a Needs) -> impl Iterator<Item = u64> + 'a {
        let is_met = |bug: &Bug| bug.blame == Blame::Backend && !bug.needs.is_empty() && needs.meet(&bug.needs);
        (0..).zip(&self.0).filter(move |(_, bug)| is_met(bug)).map(|(position, _)| position)
    }
}
