//! What an audit has learnt of one file.

use hakofuzz_audit::{Audited, Examples, Skip, Standing, Subject};
use hakofuzz_triage::Finding;
use serde::{Deserialize, Serialize};

/// The longest excerpt of a line, in characters.
const EXCERPT_WIDTH: usize = 160;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct FileAudit {
    /// A hash of the file and of all that it imports.
    pub key: u128,
    /// A hash of the file alone.
    pub text: u128,
    pub methods: Vec<MethodAudit>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct MethodAudit {
    pub place: Place,
    pub has_control_flow: bool,
    /// A hash of the code that the audit rests on.
    pub fingerprint: u128,
    /// A hash of the arguments that its callers give it.
    pub examples: u64,
    pub audited: Audited,
    /// For each engine, the finding that the method's reproducer was reduced to.
    pub findings: Vec<Option<Tie>>,
}

/// A method's name and first line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Place {
    pub name: String,
    pub line: usize,
    pub excerpt: String,
}

/// The variant of a bug that a reproducer shows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Tie {
    pub id: String,
    pub finding: Finding,
}

impl FileAudit {
    /// The findings of a miscompiled method that has the same programs for its proofs as `audited`.
    pub fn findings_for(&self, audited: &Audited) -> Option<&[Option<Tie>]> {
        let mut miscompiled = self.methods.iter().filter(|method| method.is_miscompiled());
        let alike = miscompiled.find(|method| reproducers(&method.audited).eq(reproducers(audited)))?;
        Some(&alike.findings)
    }
}

/// For each engine, the program that proves a method wrong, if any.
fn reproducers(audited: &Audited) -> impl Iterator<Item = Option<&str>> {
    audited.standings.iter().map(|standing| match standing {
        Standing::Miscompiled(proof) => Some(proof.reproducer.as_str()),
        _ => None,
    })
}

impl Place {
    pub fn of(subject: &Subject, text: &str) -> Self {
        let first_line = text[subject.span.clone()].lines().next().unwrap_or_default();
        Self {
            name: subject.name.clone(),
            line: subject.line,
            excerpt: first_line.chars().take(EXCERPT_WIDTH).collect(),
        }
    }
}

impl MethodAudit {
    /// Whether another try at the same code would end the same.
    pub fn is_settled(&self, examples: &Examples) -> bool {
        self.examples == examples.fingerprint(&self.place.name)
            && !self.audited.standings.iter().any(|standing| matches!(standing, Standing::Skipped(Skip::Obstructed(_))))
    }

    pub fn is_miscompiled(&self) -> bool {
        self.audited.standings.iter().any(|standing| matches!(standing, Standing::Miscompiled(_)))
    }
}
