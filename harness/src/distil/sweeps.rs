//! The sweeps, without the probes that the compiler gets wrong or refuses. Each of those would hide all others beside it.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_generate::Sweep;
use hakofuzz_judge::{Depth, Judge};
use rayon::prelude::*;

fn is_right(judge: &mut Judge, sweep: &Sweep) -> Result<bool, Halt> {
    Ok(judge.judge(&sweep.case(), Depth::Run)?.verdict.is_agreed())
}

/// Those of the probes at some positions that are right, found by halving.
fn right_probes(judge: &mut Judge, sweep: &Sweep, positions: &[usize]) -> Result<Vec<usize>, Halt> {
    if is_right(judge, &sweep.only(positions))? {
        return Ok(positions.to_vec());
    } else if positions.len() == 1 {
        return Ok(Vec::new());
    }
    let (first, second) = positions.split_at(positions.len() / 2);
    Ok([right_probes(judge, sweep, first)?, right_probes(judge, sweep, second)?].concat())
}

/// What is left of each sweep.
pub(super) fn right_parts(engine: &dyn Engine) -> Result<Vec<Sweep>, Halt> {
    let parts = Sweep::all().into_par_iter().map(|sweep| {
        let mut judge = Judge::new(engine)?;
        let all: Vec<_> = (0..sweep.probe_count()).collect();
        let part = sweep.only(&right_probes(&mut judge, &sweep, &all)?);
        Ok((part.probe_count() > 0 && is_right(&mut judge, &part)?).then_some(part))
    });
    Ok(parts.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten().collect())
}
