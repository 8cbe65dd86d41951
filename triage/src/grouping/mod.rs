//! Which of the stored variants are one bug. It is a function of their evidence alone, and is worked out for each report.
//!
//! Variants of one [`Family`] go together, unless their traces are apart. A group then joins another that shows its bug
//! more plainly.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use hakofuzz_oracles::blame::Blame;

use crate::family::Family;
use crate::finding::{Finding, Findings};
use crate::locate::Trace;
use crate::signature::Ground;

/// A variant with the id that it is stored under.
type Member<'a> = (&'a str, &'a Finding);

/// Variants that are taken for one bug. The first stands for them.
#[derive(Debug)]
struct Group<'a> {
    id: String,
    family: Family,
    members: Vec<Member<'a>>,
}

impl<'a> Group<'a> {
    fn new(id: String, first: Member<'a>) -> Self {
        Self { id, family: Family::of(&first.1.signature), members: vec![first] }
    }

    fn leader(&self) -> &'a Finding {
        self.members[0].1
    }

    fn traces<'b>(&'b self, other: &'b Finding) -> Option<(&'b Trace, &'b Trace)> {
        self.leader().trace.as_ref().zip(other.trace.as_ref())
    }

    fn is_apart_from(&self, other: &Finding) -> bool {
        !self.family.spans_routes() && self.traces(other).is_some_and(|(own, other)| own.is_apart_from(other))
    }

    fn takes_in(&self, guest: &Self) -> bool {
        let (own, other) = (self.leader(), guest.leader());
        if own.signature.ground == Ground::Unrecorded {
            return other.signature.ground != Ground::Unrecorded && guest.members.iter().any(|(_, it)| it.repeats(own));
        }
        if own.signature.traits.blame == Blame::Backend {
            return own.signature.is_comparable_to(&other.signature) && self.family.takes_in_natively(&guest.family);
        }
        let runs_alike = || self.traces(other).is_some_and(|(own, other)| own.is_like(other));
        own.signature.is_comparable_to(&other.signature)
            && (self.family.takes_in(&guest.family) || (self.family.is_near(&guest.family) && runs_alike()))
            && !self.is_apart_from(other)
    }

    /// A group can take in only those that come after it: the newer, those that say less of how they go wrong, and
    /// those that need more.
    fn order(&self) -> impl Ord + use<> {
        let is_new = self.leader().signature.ground != Ground::Unrecorded;
        (is_new, self.family.symptom.is_vague(), self.family.needs.len(), self.family.is_in_a_method(), self.id.clone())
    }
}

/// The variants by their families. One that goes through other code than the rest of its family starts a group of its own.
fn families(variants: &Findings) -> Vec<Group<'_>> {
    let mut members: Vec<Member> = variants.iter().map(|(id, finding)| (id.as_str(), finding)).collect();
    members.sort_by_key(|(_, finding)| finding.merit());
    let mut families = BTreeMap::<String, Vec<Group>>::new();
    for member @ (id, finding) in members {
        // Release 0.1.0 has grouped its own.
        let is_old = finding.signature.ground == Ground::Unrecorded;
        let groups = families.entry(if is_old { id.to_owned() } else { finding.signature.family_id() }).or_default();
        let is_first = groups.is_empty() && !is_old;
        match groups.iter_mut().find(|group| !group.is_apart_from(finding)) {
            Some(group) => group.members.push(member),
            None => groups.push(Group::new(if is_first { finding.signature.id() } else { id.to_owned() }, member)),
        }
    }
    families.into_values().flatten().collect()
}

/// Some variants, by the bug that they show.
#[derive(Debug)]
pub struct Grouping<'a>(Vec<Group<'a>>);

impl<'a> Grouping<'a> {
    /// Groups findings that are stored by their variant ids. How often each was met does not matter.
    pub fn of(variants: &'a Findings) -> Self {
        let (mut families, mut groups) = (families(variants), Vec::<Group>::new());
        families.sort_by_cached_key(Group::order);
        for guest in families {
            match groups.iter_mut().find(|host| host.id == guest.id || host.takes_in(&guest)) {
                Some(host) => host.members.extend(guest.members),
                None => groups.push(guest),
            }
        }
        Self(groups)
    }

    /// How many bugs there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The variants of the finding with an id, of which the first stands for it.
    pub fn variants(&self, id: &str) -> Vec<&'a Finding> {
        let members = self.0.iter().filter(|group| group.id == id).flat_map(|group| &group.members);
        members.map(|&(_, variant)| variant).collect()
    }

    /// The variant that stands for each finding, with its own id.
    pub fn leaders(&self) -> Vec<(&'a str, &'a Finding)> {
        self.0.iter().map(|group| group.members[0]).collect()
    }

    /// The id of each variant's finding, by the variant's own.
    pub fn ids(&self) -> BTreeMap<&'a str, &str> {
        self.0.iter().flat_map(|group| group.members.iter().map(|&(own, _)| (own, group.id.as_str()))).collect()
    }

    /// The id of the finding that has the bug of a further failure, if one does.
    pub fn id_for(&self, further: &Finding) -> Option<&str> {
        let (guest, family) = (Group::new(String::new(), ("", further)), further.signature.family_id());
        let has_its_family = |group: &&Group| group.members.iter().any(|(_, it)| it.signature.family_id() == family);
        let related = || self.0.iter().find(|group| group.takes_in(&guest) || guest.takes_in(group));
        self.0.iter().find(has_its_family).or_else(related).map(|group| group.id.as_str())
    }

    /// One finding for each bug.
    pub fn findings(&self) -> Findings {
        let merged = self.0.iter().map(|group| {
            let mut finding = group.leader().clone();
            group.members[1..].iter().for_each(|&(_, member)| finding.absorb(member.clone()));
            if group.members.len() > 1 {
                let own_ids = group.members.iter().map(|(_, member)| &member.signature);
                let own_ids =
                    own_ids.filter(|it| it.ground != Ground::Unrecorded && it.regression.is_none()).map(|it| it.id());
                finding.aliases = own_ids.filter(|id| *id != group.id).collect();
                finding.inputs.sort();
            }
            (group.id.clone(), finding)
        });
        merged.collect()
    }
}
