//! From the audits of files to one record.

use std::collections::BTreeMap;

use anyhow::Result;
use hakofuzz_audit::{InItsFile, Proof, Skip, Standing};
use hakofuzz_engines::Halt;
use hakofuzz_oracles::gate::Ruling;
use hakofuzz_triage::{Explanation, Finding, Grouping};

use super::baseline::Baseline;
use super::file::{MethodAudit, Tie};
use super::sweep::{Audit, Swept, SweptFile};
use crate::campaign::Programs;
use crate::locate::Coverage;
use crate::results::{AuditResults, MethodPlace, Miscompiled, Record, Remark, Results};

/// The entry of the cache for the accounts of findings.
const EXPLANATIONS: &str = "explanations.json";

impl Audit<'_> {
    /// The name of each engine's mode.
    pub fn modes(&self) -> Vec<String> {
        self.engines.iter().map(|engine| engine.configuration().mode_name()).collect()
    }

    /// The record of a sweep, with its findings explained. Its times are left for the caller to fill in.
    pub fn record(&self, swept: Swept, baseline: &Baseline, coverage: Option<&Coverage>) -> Result<Record> {
        let mut record = Record::new("audit", &self.engines);
        let mut summary =
            Summary { modes: self.modes(), baseline, audit: AuditResults::default(), results: Results::default() };
        swept.files.iter().try_for_each(|file| summary.add_file(file))?;
        let Summary { audit, mut results, .. } = summary;
        for file in swept.unusable {
            results.skip(if baseline.excuses_file(&file.rooted_name) { file.skip.excused() } else { file.skip });
        }
        (record.audit, record.progress.settled) = (Some(audit), results);

        let shelf = self.shelf();
        let mut campaign = self.campaign(self.engines[0], Programs::Listed(&[]));
        (campaign.engines, campaign.jobs) = (self.engines.clone(), self.jobs);
        let mut explanations: BTreeMap<_, _> = shelf.read(EXPLANATIONS);
        record.explanations.clone_from(&explanations);
        campaign.coverage = coverage;
        let explained = campaign.explain(&mut record);
        // What an instrumented build has told is not kept, since the next audit may have another.
        let without_suspects = |(id, known)| (id, Explanation { suspects: Vec::new(), ..known });
        explanations.extend(record.explanations.clone().into_iter().map(without_suspects));
        shelf.write(EXPLANATIONS, &explanations);
        name_findings(&mut record);
        record.errors = swept.error.or(explained.err()).iter().map(|error| format!("{error:#}")).collect();
        record.finished = record.errors.is_empty();
        Ok(record)
    }
}

/// Each method is tied to a variant of a bug. This puts the id of the whole finding in its place.
fn name_findings(record: &mut Record) {
    let grouping = Grouping::of(&record.progress.settled.findings);
    let ids = grouping.ids();
    for id in record.audit.iter_mut().flat_map(|audit| &mut audit.miscompiled).flat_map(|entry| &mut entry.findings) {
        *id = ids[id.as_str()].to_owned();
    }
}

struct Summary<'a> {
    modes: Vec<String>,
    baseline: &'a Baseline<'a>,
    audit: AuditResults,
    results: Results,
}

impl Summary<'_> {
    fn add_file(&mut self, file: &SweptFile) -> Result<(), Halt> {
        self.audit.files += 1;
        self.audit.cached += file.cached as u64;
        for method in &file.methods {
            self.count(method);
            for position in 0..self.modes.len() {
                self.list(file, method, position)?;
            }
        }
        Ok(())
    }

    fn count(&mut self, method: &MethodAudit) {
        let (audit, standings) = (&mut self.audit, &method.audited.standings);
        let is_compared = standings.iter().any(Standing::is_compared);
        audit.methods += 1;
        audit.compared += u64::from(is_compared);
        let furthest = standings.iter().find(|standing| standing.is_compiled()).or(standings.first());
        if !is_compared && let Some(Standing::Skipped(skip)) = furthest {
            *audit.skipped.entry(skip.to_string()).or_default() += 1;
        }
        if method.has_control_flow && standings.iter().any(Standing::is_compiled) {
            let (all, own) = (&mut audit.control_flow, method.audited.branches);
            all.compiled += 1;
            all.branches.total += own.total;
            if is_compared {
                all.compared += 1;
                all.branches.reached += own.reached;
                all.branches.reached_with_real_callees += own.reached_with_real_callees;
            }
        }
    }

    /// Puts a method in the list that it belongs in for one mode, if any.
    fn list(&mut self, file: &SweptFile, method: &MethodAudit, position: usize) -> Result<(), Halt> {
        let (standing, mode) = (&method.audited.standings[position], &self.modes[position]);
        let ruling = self.baseline.rule(file, &method.place.name, (position, mode), standing)?;
        let place = MethodPlace {
            file: file.name.clone(),
            line: method.place.line,
            method: method.place.name.clone(),
            excerpt: method.place.excerpt.clone(),
            modes: vec![mode.clone()],
        };
        let audit = &mut self.audit;
        let (list, reason) = match (standing, ruling) {
            (Standing::Miscompiled(proof), None | Some(Ruling::Red)) => {
                if let Some(tie) = &method.findings[position] {
                    self.add_miscompiled(place, proof, tie);
                }
                return Ok(());
            }
            (Standing::Agreed, Some(Ruling::Fixed)) => (&mut audit.fixed, "it is right now".to_owned()),
            (Standing::Miscompiled(_), Some(Ruling::Undecided(_))) => {
                (&mut audit.undecided, "it is miscompiled, and could not be judged before".to_owned())
            }
            (Standing::Miscompiled(_), _) => (&mut audit.accepted, "it is miscompiled".to_owned()),
            (Standing::Suspect(why), Some(Ruling::Red)) => (&mut audit.regressions, why.to_string()),
            (Standing::Suspect(why), None | Some(Ruling::Undecided(_))) => (&mut audit.suspects, why.to_string()),
            (Standing::Suspect(why), _) => (&mut audit.accepted, why.to_string()),
            (Standing::Skipped(why), Some(Ruling::Red)) => (&mut audit.regressions, why.to_string()),
            (Standing::Skipped(why), Some(Ruling::Undecided(_)))
            | (Standing::Skipped(why @ (Skip::TooSlow | Skip::Obstructed(_))), None) => {
                (&mut audit.undecided, why.to_string())
            }
            _ => return Ok(()),
        };
        match list.last_mut().filter(|last| last.place.label() == place.label() && last.reason == reason) {
            Some(last) => last.place.modes.extend(place.modes),
            None => list.push(Remark { place, reason }),
        }
        Ok(())
    }

    fn add_miscompiled(&mut self, place: MethodPlace, proof: &Proof, tie: &Tie) {
        let label = place.label();
        let is_listed = self.results.findings.get(&tie.id).is_some_and(|known| known.inputs.last() == Some(&label));
        let inputs = if is_listed { Vec::new() } else { vec![label.clone()] };
        let finding = Finding { count: inputs.len() as u64, inputs, found_after: 0.0, ..tie.finding.clone() };
        finding.add_to(&mut self.results.findings, tie.id.clone());
        let mut earlier = self.audit.miscompiled.iter_mut().rev().take_while(|entry| entry.place.label() == label);
        match earlier.find(|entry| entry.proof.reproducer == proof.reproducer) {
            Some(entry) => {
                entry.place.modes.extend(place.modes);
                entry.findings.push(tie.id.clone());
                if proof.in_its_file == InItsFile::Wrong {
                    entry.proof.in_its_file = proof.in_its_file.clone();
                }
            }
            None => {
                self.audit.miscompiled.push(Miscompiled { place, proof: proof.clone(), findings: vec![tie.id.clone()] })
            }
        }
    }
}
