//! The ids and the title of a signature. An id is a hash of typed evidence, and never of the words of a title.

use hakofuzz_oracles::blame::Blame;
use serde::Serialize;

use crate::defect::Defect;
use crate::family::{Family, Symptom};
use crate::mechanism::Mechanism;
use crate::needs::Tier;
use crate::severity::Severity;
use crate::signature::{Ground, HeldTo, Layout, OwnFile, Signature};

/// How many constructs tell the variants of a family apart. More would let their number grow with the length of a run.
const CONSTRUCTS_OF_A_VARIANT: usize = 4;
const CONSTRUCTS_OF_A_TITLE: usize = 3;

impl Signature {
    /// The id of its bug, which is the same on every machine and for every seed.
    ///
    /// A regression is none of BASE's bugs, however like one of them it looks. So it is named by its own program.
    pub fn id(&self) -> String {
        if self.regression.is_some() { self.variant_id() } else { self.family_id() }
    }

    pub(crate) fn family_id(&self) -> String {
        self.hashed(Family::of(self))
    }

    /// The id under which it is stored, apart from the failures that may have the same bug and show it otherwise.
    pub fn variant_id(&self) -> String {
        let mut telling = self.constructs.up_to(Tier::Plain);
        telling.truncate(CONSTRUCTS_OF_A_VARIANT);
        self.hashed((Family::of(self), Symptom::of(&self.traits), telling, &self.route, self.regression))
    }

    fn hashed(&self, evidence: impl Serialize) -> String {
        let key = (&self.traits.target, &self.traits.mode, &self.ground, self.flaky, evidence);
        let key = serde_json::to_vec(&key).expect("evidence is plain data");
        format!("{}-{:08x}", self.traits.blame, xxhash_rust::xxh3::xxh3_64(&key) >> 32)
    }

    /// One line in the language's terms, which says only what the evidence shows.
    pub fn title(&self) -> String {
        let family = Family::of(self);
        let mut title = format!("{}{}", if self.flaky { "Flaky: " } else { "" }, self.what(&family));
        let mut needs: Vec<_> = family.needs.iter().take(CONSTRUCTS_OF_A_TITLE).map(ToString::to_string).collect();
        if let (Some(mechanism), [only]) = (self.named_mechanism(&family), &family.needs[..])
            && mechanism.names(&only.construct)
        {
            needs.clear();
        }
        match self.ground {
            Ground::Unreduced { is_beyond_core: true } => needs.push("constructs beyond the core subset".to_owned()),
            Ground::Layout(Layout::Margin) => needs.push("a line that is not indented".to_owned()),
            Ground::File { has_imports: true, .. } => needs.push("imports".to_owned()),
            _ => {}
        }
        if !needs.is_empty() {
            title += &format!(", with {}", needs.join(" and "));
        }
        let route = family.route.iter().map(|route| format!("route {route}"));
        let remarks: Vec<_> = route.chain(self.traits.mode.iter().map(|mode| format!("{mode} mode"))).collect();
        if !remarks.is_empty() {
            title += &format!(" ({})", remarks.join(", "));
        }
        title
    }

    /// What goes wrong.
    fn what(&self, family: &Family) -> String {
        let seen = self.seen(family);
        match &self.ground {
            Ground::Layout(Layout::Other) => {
                "It is wrong as it is written, and right as it is printed again".to_owned()
            }
            Ground::Layout(Layout::Margin) => {
                "The failure depends on the layout of the file, and vanishes when it is printed again".to_owned()
            }
            Ground::File { alone: Some(OwnFile { name: Some(name), held_to, .. }), .. } => match held_to {
                HeldTo::ExpectedFile => format!("`{name}` does not run as its `.expected` file says"),
                HeldTo::Base => format!("`{name}` does not run as it does in BASE"),
                HeldTo::Reference => format!("{seen} in `{name}`"),
            },
            _ => seen,
        }
    }

    /// The mechanism for the title. One that the family leaves out may fit by chance, unless it is about the family's
    /// construct, or so general that it only describes the output.
    fn named_mechanism(&self, family: &Family) -> Option<Mechanism> {
        if let Symptom::Mechanism(mechanism) = family.symptom {
            let has_a_rival = self.traits.mechanisms.iter().filter(|it| it.is_of_an_expression()).count() > 1;
            return (!has_a_rival).then_some(mechanism);
        }
        let fitting = || self.traits.mechanisms.iter();
        let about_it = fitting().find(|mechanism| mechanism.subject().is_some_and(|it| family.lead() == Some(&it)));
        about_it.or(fitting().find(|mechanism| !mechanism.is_telling()).filter(|_| family.route.is_some()))
    }

    fn seen(&self, family: &Family) -> String {
        let traits = &self.traits;
        match (self.named_mechanism(family), &traits.defect) {
            (Some(mechanism), _) => mechanism.to_string(),
            (None, Some(Defect::Signal(signal))) if traits.blame == Blame::Backend => {
                format!("The back end or its executable is killed by signal {signal}")
            }
            (None, Some(defect)) => defect.in_words(traits.oracle),
            _ if self.ground != Ground::Reduced => "Wrong output".to_owned(),
            _ if traits.blame == Blame::Vm => "The VM runs right MIR wrongly".to_owned(),
            _ if traits.blame == Blame::Backend && self.severity == Some(Severity::WrongResult) => {
                "The executable is wrong".to_owned()
            }
            _ if traits.blame == Blame::Optimizer => "Optimising changes the output".to_owned(),
            _ if self.severity == Some(Severity::RunTimeError) => "The run stops with an error".to_owned(),
            _ if self.severity == Some(Severity::EndlessLoop) => "The run does not end".to_owned(),
            _ => "Wrong output".to_owned(),
        }
    }
}
