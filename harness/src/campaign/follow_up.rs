//! What is done once the programs have been judged: explain the findings, and see what became of earlier ones.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use hakofuzz_core::Limits;
use hakofuzz_engines::{Configuration, Halt};
use hakofuzz_judge::{Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::MirCheck;
use hakofuzz_triage::{Effort, Explanation, Finding, TRIES_TO_CLEAR};
use rayon::prelude::*;

use super::setup::Campaign;
use crate::results::{Changes, Earlier, Record, Results};
use crate::sources::stands_alone;

/// After a timed run, passing neighbours are looked for during this time, or a tenth of the run's if that is more.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(20);

/// What has become of an earlier finding in one configuration. Of several, the last in this order stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Gone,
    Refused,
    Inconclusive,
    Open,
}

impl Campaign<'_> {
    /// Explains the findings whose smallest program has no account yet. Those that an error or a request to stop
    /// comes before are left without.
    pub fn explain(&self, record: &mut Record) -> Result<()> {
        let findings = record.results().findings;
        record
            .explanations
            .retain(|id, known| findings.get(id).is_some_and(|finding| finding.exemplar.source == known.source));
        let deadline = self.deadline.map(|_| Instant::now() + TIME_TO_EXPLAIN.max(self.start.elapsed() / 10));
        let effort = Effort { deadline, ..self.effort() };
        let open = findings.par_iter().filter(|(id, _)| !record.explanations.contains_key(*id));
        let explained: Vec<_> = Self::pool(self.jobs)?
            .install(|| open.map(|(id, finding)| (id, self.account_of(finding, effort))).collect());
        let mut done = Ok(());
        for (id, account) in explained {
            match account {
                Ok(Some(explanation)) => _ = record.explanations.insert(id.clone(), explanation),
                Ok(None) | Err(Halt::Interrupted) => {}
                Err(halt) => done = Err(halt.into()),
            }
        }
        done
    }

    /// The account from the configuration in which the finding's program fails.
    fn account_of(&self, finding: &Finding, effort: Effort) -> Result<Option<Explanation>, Halt> {
        if let Some(as_written) = &finding.as_written {
            return Ok(as_written.explanation.clone());
        }
        self.stop.check()?;
        let Ok(case) = Case::parse(finding.exemplar.source.clone(), Limits::DEFAULT) else { return Ok(None) };
        let mut account = None;
        for &engine in &self.engines {
            if finding.exemplar.configuration.as_ref().is_none_or(|failing| *failing == engine.configuration()) {
                account = Explanation::of(&mut Judge::new(engine)?, &case, &finding.signature, effort)?;
            }
            if account.as_ref().is_some_and(|account| !account.violations.is_empty()) {
                break;
            }
        }
        Ok(account)
    }

    /// Compares results with an earlier run, including what that run had left from before. A bug that was not hit
    /// again is not gone: its program is run again, and only if that is right is it gone.
    pub fn changes_since(&self, previous: &Record, now: &Results) -> Result<Changes> {
        let carried =
            previous.changes.iter().flat_map(Changes::unresolved).map(|(id, earlier)| (id.clone(), earlier.clone()));
        let found = previous.results().findings.into_iter().map(|(id, finding)| {
            let configurations =
                finding.exemplar.configuration.map_or_else(|| previous.configurations(), |one| vec![one]);
            (id, Earlier { title: finding.title, source: finding.exemplar.source, configurations })
        });
        let earlier: BTreeMap<_, _> = carried.chain(found).collect();
        let new = now.findings.keys().filter(|id| !earlier.contains_key(*id)).cloned().collect();
        let fate = |(id, finding): (String, Earlier)| {
            let fate = if now.findings.contains_key(&id) { Fate::Open } else { self.fate_of(&finding)? };
            Ok((id, finding, fate))
        };
        let fates: Vec<_> =
            Self::pool(self.jobs)?.install(|| earlier.into_par_iter().map(fate).collect::<Result<_, Halt>>())?;
        let mut changes = Changes { new, ..Changes::default() };
        for (id, finding, fate) in fates {
            let home = match fate {
                Fate::Gone => &mut changes.gone,
                Fate::Refused => &mut changes.refused,
                Fate::Inconclusive => &mut changes.inconclusive,
                Fate::Open => &mut changes.open,
            };
            home.insert(id, finding);
        }
        Ok(changes)
    }

    fn fate_of(&self, finding: &Earlier) -> Result<Fate, Halt> {
        let Some(case) = stands_alone(&finding.source) else { return Ok(Fate::Inconclusive) };
        let is_tested =
            |configuration: &Configuration| self.engines.iter().any(|engine| engine.configuration() == *configuration);
        let mut fate = if finding.configurations.iter().all(is_tested) { Fate::Gone } else { Fate::Inconclusive };
        for &engine in &self.engines {
            let showed_it =
                finding.configurations.is_empty() || finding.configurations.contains(&engine.configuration());
            let judgement = Judge::new(engine)?.provoke(&case, TRIES_TO_CLEAR)?;
            fate = fate.max(match judgement.verdict {
                Verdict::Failed(_) => Fate::Open,
                _ if !showed_it => Fate::Gone,
                Verdict::Refused(_) => Fate::Refused,
                Verdict::Inconclusive(_) => Fate::Inconclusive,
                Verdict::Agreed { .. } if judgement.side().mir == MirCheck::Missed => Fate::Inconclusive,
                Verdict::Agreed { .. } => Fate::Gone,
            });
        }
        Ok(fate)
    }
}
