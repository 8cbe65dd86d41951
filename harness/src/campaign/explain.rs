//! Explains the findings, once the programs have been judged.

use std::time::{Duration, Instant};

use anyhow::Result;
use hakofuzz_core::Limits;
use hakofuzz_engines::{Engine, Hakorune, Halt, Mode};
use hakofuzz_judge::Judge;
use hakofuzz_lang::Case;
use hakofuzz_triage::{Effort, Explanation, Finding, Modes};
use rayon::prelude::*;

use super::locate;
use super::setup::Campaign;
use crate::locate::Locator;
use crate::results::Record;

/// After a timed run, passing neighbours are looked for during this time, or a tenth of the run's if that is more.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(20);
/// The same for suspects.
const TIME_TO_LOCATE: Duration = Duration::from_secs(120);

impl Campaign<'_> {
    /// Explains the findings whose smallest program has no account yet, and with an instrumented build locates all.
    /// Those that an error or a request to stop comes before are left without.
    pub fn explain(&self, record: &mut Record) -> Result<()> {
        match Self::pool(self.jobs)?.install(|| self.explain_and_locate(record)) {
            Ok(()) | Err(Halt::Interrupted) => Ok(()),
            Err(halt) => Err(halt.into()),
        }
    }

    /// The bounds on one step of that.
    fn effort_from_now(&self, time: Duration) -> Effort<'_> {
        Effort {
            deadline: self.deadline.map(|_| Instant::now() + time.max(self.start.elapsed() / 10)),
            ..self.effort()
        }
    }

    fn explain_and_locate(&self, record: &mut Record) -> Result<(), Halt> {
        self.confirm(record)?;
        self.add_accounts(record)?;
        let Some(coverage) = self.coverage else { return Ok(()) };
        let findings = record.results().findings;
        record.unlocated = Vec::from_iter(
            (!findings.is_empty()).then(|| "No suspects: the search for them was cut short.".to_owned()),
        );
        let locator = Locator::new(coverage, &self.engines, &findings.values().collect::<Vec<_>>())?;
        locate::trace(&locator, record)?;
        // The traces may have split findings.
        self.add_accounts(record)?;
        locate::name_suspects(&locator, record, self.effort_from_now(TIME_TO_LOCATE))
    }

    fn add_accounts(&self, record: &mut Record) -> Result<(), Halt> {
        let findings = record.results().findings;
        record
            .explanations
            .retain(|id, known| findings.get(id).is_some_and(|finding| finding.exemplar.source == known.source));
        let open: Vec<_> = findings.iter().filter(|(id, _)| !record.explanations.contains_key(*id)).collect();
        let effort = self.effort_from_now(TIME_TO_EXPLAIN);
        let others =
            if open.is_empty() || self.stop.check().is_err() { Vec::new() } else { self.in_other_modes(Mode::ALL)? };
        let mut in_each_mode: Vec<_> = self.engines.iter().copied().chain(others.iter().map(Box::as_ref)).collect();
        in_each_mode.retain(|engine| engine.configuration().target == Hakorune::NAME);
        in_each_mode.sort_by_key(|engine| (engine.capabilities().is_native(), Mode::of(&engine.configuration())));
        let explained: Vec<_> =
            open.into_par_iter().map(|(id, finding)| (id, self.account_of(finding, &in_each_mode, effort))).collect();
        let mut done = Ok(());
        for (id, account) in explained {
            match account {
                Ok(Some(explanation)) => _ = record.explanations.insert(id.clone(), explanation),
                Ok(None) | Err(Halt::Interrupted) => {}
                Err(halt) => done = Err(halt),
            }
        }
        done
    }

    /// The account from the configuration in which the finding's program fails.
    fn account_of(
        &self,
        finding: &Finding,
        in_each_mode: &[&dyn Engine],
        effort: Effort,
    ) -> Result<Option<Explanation>, Halt> {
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
        if let Some(account) = account.as_mut().filter(|account| account.repeats)
            && finding.signature.traits.target == Hakorune::NAME
            && effort.check().is_ok()
        {
            account.modes = Modes::of(&finding.signature, finding.exemplar.hidden, &case, in_each_mode)?;
        }
        Ok(account)
    }
}
