//! `hakofuzz faults`

use anyhow::Result;
use hakofuzz::campaign::Campaign;
use hakofuzz_engines::{BuiltIn, Stop};
use hakofuzz_generate::Generator;
use hakofuzz_judge::Subject;
use hakofuzz_lang::Case;
use hakofuzz_lowering::faults::{FAULTS, Fault};
use hakofuzz_oracles::{Oracle, Violation};
use hakofuzz_triage::{DEFAULT_BUDGET, Effort, Frequency, Memo, reduce};
use rayon::prelude::*;
use serde::Serialize;

use super::console::{Exit, print};
use super::options::{FaultOption, Jobs};

/// Inject each historical bug, and show how soon and by which oracle it is caught
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up on a fault after this many programs
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    programs: u64,
    /// Print a JSON list in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    only: FaultOption,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Debug, Default, Serialize)]
struct Row {
    name: &'static str,
    /// The oracle that leads, and all that object to the same program.
    oracle: Option<Oracle>,
    oracles: Vec<Oracle>,
    caught_after: Option<u64>,
    statements: Option<usize>,
    reproducer: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let chosen = FAULTS.par_iter().filter(|fault| self.only.fault.is_none_or(|only| only.name == fault.name));
        let rows = Campaign::pool(self.jobs.count())?
            .install(|| chosen.map(|fault| self.hunt(fault)).collect::<Result<Vec<_>>>())?;
        print(if self.json { serde_json::to_string_pretty(&rows)? + "\n" } else { table(&rows) })?;
        Ok(if rows.iter().all(|row| row.caught_after.is_some()) { Exit::Clean } else { Exit::Findings })
    }

    fn hunt(&self, fault: &'static Fault) -> Result<Row> {
        let engine = BuiltIn { fault: Some(fault) };
        let mut subjects = [Subject::new(&engine)?];
        let (mut generator, mut case) = (Generator::default(), Case::default());
        for index in 0..self.programs {
            generator.seeded(self.seed, index, 0, &[], &mut case);
            let Some(failure) = subjects[0].head.examine(&case)?.failure() else { continue };
            let (stop, memo) = (&Stop::default(), &Memo::default());
            let effort = Effort { budget: Some(DEFAULT_BUDGET), repeats: 0, deadline: None, stop, memo };
            let exemplar = reduce(&mut subjects, &case, &failure, Frequency::Always, effort)?.finding.exemplar;
            let mut oracles: Vec<_> = failure.violations().map(Violation::oracle).collect();
            oracles.dedup();
            return Ok(Row {
                name: fault.name,
                oracle: Some(failure.lead.oracle()),
                oracles,
                caught_after: Some(index + 1),
                statements: Some(exemplar.statements),
                reproducer: Some(exemplar.source),
            });
        }
        Ok(Row { name: fault.name, ..Row::default() })
    }
}

fn table(rows: &[Row]) -> String {
    let mut text = format!("{:<38} {:>8} {:>10}  oracles\n", "fault", "programs", "statements");
    for Row { name, oracles, caught_after, statements, .. } in rows {
        let oracles: Vec<_> = oracles.iter().map(Oracle::to_string).collect();
        text += &match caught_after.zip(*statements) {
            Some((after, statements)) => format!("{name:<38} {after:>8} {statements:>10}  {}\n", oracles.join(", ")),
            None => format!("{name:<38} not caught\n"),
        };
    }
    let mut caught: Vec<_> = rows.iter().filter_map(|row| row.caught_after).collect();
    caught.sort_unstable();
    let median = caught.get(caught.len() / 2).map_or_default(|median| format!(", after a median of {median} programs"));
    text + &format!("\n{} of {} caught{median}.\n", caught.len(), rows.len())
}
