//! Explains the findings, once the programs have been judged.

use std::time::{Duration, Instant};

use anyhow::Result;
use hakofuzz_core::Limits;
use hakofuzz_engines::Halt;
use hakofuzz_judge::Judge;
use hakofuzz_lang::Case;
use hakofuzz_triage::{Effort, Explanation, Finding};
use rayon::prelude::*;

use super::setup::Campaign;
use crate::results::Record;

/// After a timed run, passing neighbours are looked for during this time, or a tenth of the run's if that is more.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(20);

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
}
