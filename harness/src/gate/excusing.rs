//! The gate against a known-findings file: a target that fails only what the file does not list.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use hakofuzz_oracles::Oracle;
use rustc_hash::FxHashMap;

use super::known::{KnownFile, KnownFinding, KnownProgram, Others, hash};
use super::regression::new_refusal;
use super::some_of;
use crate::campaign::Named;
use crate::generate::Profile;
use crate::target::{Depth, Observations, Session, Target};
use crate::{Case, FORMAT, Failure, Results, Verdict};

/// A failure in words that are the same in every run. An endless loop's output depends on where it is cut off.
fn outcome(failure: &Failure) -> String {
    let endless = [&failure.lead].into_iter().chain(&failure.others).any(|violation| violation.rule == "endless-loop");
    match &failure.shown {
        _ if failure.wrong.is_none() && failure.lead.oracle != Oracle::Refusal => {
            format!("runs right, but breaks a rule of the {} oracle", failure.lead.oracle)
        }
        _ if endless => "endless loop".to_owned(),
        _ if failure.lead.oracle == Oracle::Panic => {
            format!("panic in {}", failure.detail.as_deref().unwrap_or("the compiler"))
        }
        Some((output, ending)) if output.len() > 200 => {
            format!("{ending}; prints {} bytes with hash {}", output.len(), hash(output))
        }
        Some((output, ending)) => format!("{ending}; prints {}", output.lines().collect::<Vec<_>>().join(" | ")),
        None => failure.lead.message.clone(),
    }
}

/// What a gate saw of one program.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Status {
    Right,
    NotCompared,
    Fails(String),
}

/// A target that excuses the failures in a known-findings file, and notes what becomes of every program.
pub struct Excusing<'a> {
    inner: &'a dyn Target,
    /// By hash. None while the file is being written, when nothing is excused.
    known: Option<FxHashMap<String, Status>>,
    allows_refusals: bool,
    seen: Mutex<FxHashMap<String, Status>>,
}

impl<'a> Excusing<'a> {
    /// Unless `allows_refusals`, it is a failure to refuse what the file has as right.
    pub fn new(inner: &'a dyn Target, file: Option<&KnownFile>, allows_refusals: bool) -> Self {
        let known = file.map(|file| {
            let listed = file.findings.iter().flat_map(|finding| &finding.programs);
            let failing = listed.map(|program| (hash(&program.source), Status::Fails(program.outcome.clone())));
            let right = file.others.right.iter().map(|hash| (hash.clone(), Status::Right));
            right
                .chain(file.others.not_compared.iter().map(|hash| (hash.clone(), Status::NotCompared)))
                .chain(failing)
                .collect()
        });
        Self { inner, known, allows_refusals, seen: Mutex::default() }
    }

    /// Splits off the programs that the file has never seen, and so cannot judge.
    pub fn unseen(&self, programs: &mut Vec<Named>) -> Vec<Named> {
        programs
            .extract_if(.., |named| self.known.as_ref().is_some_and(|known| !known.contains_key(&hash(&named.source))))
            .collect()
    }

    /// The entries of `file` that no longer fail, for the report.
    pub fn notes(&self, file: &KnownFile) -> Vec<String> {
        let seen = self.seen.lock().expect("no worker has panicked");
        let is_cured = |program: &&KnownProgram| {
            matches!(seen.get(&hash(&program.source)), Some(Status::Right | Status::NotCompared))
        };
        let notes = file.findings.iter().filter_map(|finding| {
            let cured: Vec<_> = finding.programs.iter().filter(is_cured).map(|program| program.name.clone()).collect();
            let (count, all) = (cured.len(), finding.programs.len());
            (count > 0).then(|| {
                format!("{count} of the {all} programs of {} no longer fail: {}.", finding.id, some_of(&cured))
            })
        });
        let failing = seen.iter().filter(|&(hash, status)| {
            matches!(status, Status::Fails(_)) && self.known.as_ref().and_then(|known| known.get(hash)) == Some(status)
        });
        [format!("{} programs fail as the known-findings file says, and do not count.", failing.count())]
            .into_iter()
            .chain(notes)
            .collect()
    }

    /// The file for a finished gate. Each issue link of the `old` file stays with its id, or else with its programs.
    pub fn to_file(&self, programs: &[Named], results: &Results, generated: u64, old: Option<&KnownFile>) -> KnownFile {
        let seen = self.seen.lock().expect("no worker has panicked");
        let sources: FxHashMap<_, _> = programs.iter().map(|named| (&named.name, &named.source)).collect();
        let linked = || old.into_iter().flat_map(|old| &old.findings).filter(|finding| !finding.issue.is_empty());
        let mut findings = BTreeMap::new();
        for (id, finding) in results.findings.iter().filter(|(_, finding)| finding.count > 0) {
            let listed = finding.inputs.iter().filter_map(|name| {
                let Status::Fails(outcome) = seen.get(&hash(sources.get(name)?))? else { return None };
                Some(KnownProgram { name: name.clone(), outcome: outcome.clone(), source: sources[name].clone() })
            });
            let programs: Vec<_> = listed.collect();
            let shares = |old: &&KnownFinding| {
                !results.findings.contains_key(&old.id)
                    && old.programs.iter().any(|old| programs.iter().any(|new| new.source == old.source))
            };
            let issue = linked()
                .find(|old| old.id == *id)
                .or_else(|| linked().find(shares))
                .map(|old| old.issue.clone())
                .unwrap_or_default();
            findings.insert(id.clone(), KnownFinding { id: id.clone(), title: finding.title.clone(), issue, programs });
        }
        let with = |wanted: Status| {
            seen.iter().filter(|&(_, status)| *status == wanted).map(|(hash, _)| hash.clone()).collect()
        };
        let others = Others { right: with(Status::Right), not_compared: with(Status::NotCompared) };
        KnownFile { format: FORMAT, generated, findings: findings.into_values().collect(), others }
    }

    fn excuse(&self, case: &Case, verdict: Verdict) -> Verdict {
        match (self.known.as_ref().and_then(|known| known.get(&hash(&case.source()))), verdict) {
            (Some(Status::Fails(known)), Verdict::Failed(failure)) if *known == outcome(&failure) => {
                Verdict::Agreed(None)
            }
            (Some(Status::Right), Verdict::Refused(reason)) if !self.allows_refusals => {
                new_refusal("hakorune", reason).into()
            }
            (_, verdict) => verdict,
        }
    }
}

impl Target for Excusing<'_> {
    fn describe(&self) -> String {
        self.inner.describe()
    }

    fn profile(&self) -> Profile {
        self.inner.profile()
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new((self, self.inner.session()?)))
    }
}

impl Session for (&Excusing<'_>, Box<dyn Session + '_>) {
    /// Only a program that the file has as right is newly refused, so such a failure is never reduced.
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        Ok(match self.1.judge(case, depth, seen)? {
            refused @ Verdict::Refused(_) => self.0.excuse(case, refused),
            other => other,
        })
    }

    /// An outcome that the file lacks counts only if it shows three times in a row, since Hakorune's MIR varies.
    fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
        let verdicts = cases.iter().map(|&(case, depth)| {
            let mut verdict = self.1.judge(case, depth, seen)?;
            for _ in 0..2 {
                if self.0.known.is_some() && matches!(self.0.excuse(case, verdict.clone()), Verdict::Failed(_)) {
                    verdict = self.1.examine(case)?;
                }
            }
            let status = match &verdict {
                Verdict::Agreed(_) => Status::Right,
                Verdict::Failed(failure) => Status::Fails(outcome(failure)),
                Verdict::Refused(_) | Verdict::Inconclusive(_) => Status::NotCompared,
            };
            self.0.seen.lock().expect("no worker has panicked").insert(hash(&case.source()), status);
            Ok(self.0.excuse(case, verdict))
        });
        verdicts.collect()
    }

    fn retest(&mut self, case: &Case, like: &Failure) -> Result<Verdict> {
        if like.lead.oracle == Oracle::Refusal { self.examine(case) } else { self.1.retest(case, like) }
    }

    fn command(&self, failure: &Failure) -> Vec<String> {
        self.1.command(failure)
    }

    fn routes(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.1.routes(case, failure)
    }

    fn planner_rules(&mut self, case: &Case, failure: &Failure) -> Result<Vec<String>> {
        self.1.planner_rules(case, failure)
    }
}
