//! Verdicts on a Hakorune binary, and the stage to blame.
//!
//! The first stage whose product is wrong is to blame: the unoptimised MIR, the optimised MIR, and then the VM.
//! Passing with `--no-optimize` proves nothing, since the optimiser can merely expose a fault of the VM; so both
//! MIRs are run in our own interpreter.

use std::hash::{Hash, Hasher};

use anyhow::Result;
use hakofuzz_core::Trap;
use hakofuzz_ir::Op;
use hakofuzz_ir::mir::{Interpreter, Module, PhiOrder};
use hakofuzz_oracles::{Oracle, Violation, output, ssa};

use super::batch::{emit_all, run_all};
use super::invoke::{Emitted, Invoker, Stage};
use super::reply::{Ending, Reply, as_process, gist};
use super::{Mode, NAME};
use crate::target::{Depth, Observations};
use crate::{Blame, Case, Failure, Run, Verdict};

/// The [`Failure::detail`] of a VM whose wrong output is what assigning a block's PHIs in turn gives.
pub const SEQUENTIAL_PHIS: &str = "sequential-phis";

/// The [`Failure::detail`] of a compiler that runs out of stack before the program starts.
pub const OVERFLOW: &str = "stack overflow";
/// The [`Failure::detail`] of `&&` or `||` that is lowered to an instruction for booleans and gets integers.
pub const LOGIC_ON_INTEGERS: &str = "a logical instruction on integers";
const MISSING_FUNCTION: &str = "Function not found";

/// What one stage's MIR says about a program.
enum Product {
    /// It runs right. It may still break an SSA rule on a path that is not taken.
    Right(Module, Option<Failure>),
    Wrong(Failure),
    /// Nothing, for this reason.
    Unknown(String),
}

fn interpret(case: &Case, mir: &Module, phi_order: PhiOrder) -> Run {
    let mut interpreter = Interpreter::default();
    interpreter.phi_order = phi_order;
    as_process(case, interpreter.run(mir, &[], case.lowered_limits()))
}

fn inspect(case: &Case, emitted: Emitted, blame: Blame) -> Product {
    let (mir, trace) = match emitted {
        Emitted::Mir(mir, trace) => (mir, trace),
        Emitted::Rejected(detail) => {
            let message = format!("Hakorune's verifier rejects the MIR: {detail:.200}");
            let lead = Violation { oracle: Oracle::Ssa, rule: "verifier-rejects", message, place: None };
            return Product::Wrong(Failure { detail: Some(gist(&detail)), ..Failure::new(NAME, blame, lead) });
        }
        Emitted::Nothing(ending @ (Ending::Panic(_) | Ending::TooDeep)) => {
            let ending = if ending == Ending::TooDeep { Ending::Panic(OVERFLOW.to_owned()) } else { ending };
            let reply = Reply { output: String::new(), ending, stderr: String::new() };
            return reply.failure(case, NAME, blame).map_or(Product::Unknown(String::new()), Product::Wrong);
        }
        Emitted::Nothing(Ending::Refused(reason)) => return Product::Unknown(format!("no MIR: {reason}")),
        Emitted::Nothing(_) => return Product::Unknown("the binary wrote no MIR".to_owned()),
    };
    let run = interpret(case, &mir, PhiOrder::Parallel);
    let ops = mir.functions.iter().flat_map(|function| function.insts()).map(|(_, inst)| inst.op);
    let mut unknown =
        ops.filter_map(|op| if let Op::Unknown(name) = op { Some(&mir.unknown[name as usize]) } else { None });
    // A call of a function that the module lacks matters only if it is reached.
    if let Some(name) = unknown.find(|name| !name.starts_with("call Global") || run.end == Err(Trap::UnknownOp)) {
        return Product::Unknown(format!("the MIR has an unknown op: {name}"));
    }
    drop(unknown);
    let (mut violations, difference) = (ssa::check(&mir), output::check(&case.expected(), &run.outcome()));
    // Broken SSA leads only if the run trips over it, so that a harmless slip cannot stand for a wrong value.
    let tripped = matches!(run.end, Err(Trap::Undefined(_) | Trap::Malformed));
    let culprit = |violation: &Violation| match run.end {
        Err(Trap::Undefined(id)) => violation.message.contains(&format!("%{id} ")),
        Err(Trap::Malformed) => violation.rule == "phi-input-missing",
        _ => false,
    };
    violations.sort_by_key(|violation| !culprit(violation));
    let wrong = difference.is_some().then_some(run);
    violations.splice(if tripped { violations.len()..violations.len() } else { 0..0 }, difference);

    let mut violations = violations.into_iter();
    let failure = violations.next().map(|lead| {
        let (others, routes, mir) = (violations.collect(), trace.families(&mir), Some(mir.clone()));
        Failure { others, routes, wrong, mir, ..Failure::new(NAME, blame, lead) }
    });
    match failure {
        Some(failure) if failure.wrong.is_some() => Product::Wrong(failure),
        harmless => Product::Right(mir, harmless),
    }
}

/// A number for the control flow of a module, and for where it has PHIs.
fn shape(mir: &Module) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for function in mir.functions.iter() {
        function.block_ids().for_each(|block| function.successors(block).hash(&mut hasher));
        let mut merges: Vec<_> = function.phis().map(|(block, ..)| block).collect();
        merges.dedup();
        merges.hash(&mut hasher);
    }
    hasher.finish()
}

/// One program on its way through the stages.
struct Trial<'a> {
    case: &'a Case,
    depth: Depth,
    reply: Reply,
    batched: bool,
    /// The failure that the reply shows.
    symptom: Option<Failure>,
    /// The last MIR that ran right, and the first that broke a rule harmlessly.
    right: Option<Module>,
    harmless: Option<Failure>,
    verdict: Option<Verdict>,
}

impl Trial<'_> {
    fn consider(&mut self, invoker: &Invoker, product: Product, seen: &mut Observations) -> Result<()> {
        match (product, self.symptom.take()) {
            (Product::Right(mir, harmless), symptom) => {
                mir.functions.iter().filter(|_| self.right.is_none()).for_each(|function| seen.phis.observe(function));
                (self.right, self.harmless, self.symptom) = (Some(mir), self.harmless.take().or(harmless), symptom);
            }
            (Product::Wrong(mut failure), Some(symptom)) => {
                failure.wrong = failure.wrong.or(symptom.wrong);
                failure.others.retain(|violation| violation.oracle != Oracle::Output);
                failure.others.extend((symptom.lead.message != failure.lead.message).then_some(symptom.lead));
                self.verdict = Some(failure.into());
            }
            (Product::Wrong(failure), None) => self.verdict = Some(self.unseen(invoker, failure)?),
            // What looks like an unknown op is a call of a function that does not exist, if the VM says so too.
            (Product::Unknown(reason), Some(symptom))
                if reason.contains("call Global") && symptom.lead.message.contains(MISSING_FUNCTION) =>
            {
                let blame = if self.right.is_none() { Blame::Lowering } else { Blame::Optimizer };
                self.verdict = Some(Failure { blame, detail: Some(MISSING_FUNCTION.to_owned()), ..symptom }.into());
            }
            (Product::Unknown(reason), symptom) => {
                *seen.unchecked.entry(reason).or_default() += 1;
                self.verdict = Some(symptom.or(self.harmless.take()).map_or(Verdict::Agreed(None), Verdict::from));
            }
        }
        Ok(())
    }

    /// The MIR is wrong and the run was right. That counts if the binary shows it without its optimiser.
    fn unseen(&mut self, invoker: &Invoker, failure: Failure) -> Result<Verdict> {
        if failure.blame == Blame::Lowering && !invoker.binary.mode.changes_lowering() {
            let reply = invoker.run(&self.case.source(), &[self.case], Mode::NoOptimize)?;
            if reply.without_comparison(self.case).is_none() && reply.violation(self.case).is_some() {
                self.reply = reply;
                return Ok(Failure { needs_no_optimize: true, ..failure }.into());
            }
        }
        Ok(match failure.lead.oracle {
            Oracle::Ssa => Failure { wrong: None, ..failure }.into(),
            _ => Verdict::Inconclusive("the VM is right where its MIR is wrong in our interpreter".to_owned()),
        })
    }

    /// The verdict when every MIR that was looked at is right.
    fn last_word(&mut self) -> Verdict {
        let Some(mut symptom) = self.symptom.take() else {
            return self.harmless.take().map_or_else(|| Verdict::Agreed(self.right.as_ref().map(shape)), Verdict::from);
        };
        // MIR JSON writes these as `&` and `|`, which take integers, so only the VM can tell that the MIR is wrong.
        if ["binop And on", "binop Or on"].iter().any(|error| symptom.lead.message.contains(error)) {
            let detail = Some(LOGIC_ON_INTEGERS.to_owned());
            return Failure { blame: Blame::Lowering, detail, mir: self.right.take(), ..symptom }.into();
        }
        if self.right.as_ref().is_some_and(|mir| {
            same_behaviour(&interpret(self.case, mir, PhiOrder::Sequential), &self.reply.run(self.case))
        }) {
            symptom.detail = Some(SEQUENTIAL_PHIS.to_owned());
        }
        Failure { blame: Blame::Vm, mir: self.right.take(), ..symptom }.into()
    }
}

fn same_behaviour(a: &Run, b: &Run) -> bool {
    let endless = |run: &Run| matches!(run.end, Err(Trap::Limit(_)));
    let code = |run: &Run| run.end.as_ref().map(|result| result.exit_code()).ok();
    (endless(a) && endless(b)) || (a.output == b.output && code(a) == code(b))
}

pub(super) fn judge_all(invoker: &Invoker, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
    let mode = invoker.binary.mode;
    let replies = run_all(invoker, &cases.iter().map(|&(case, _)| case).collect::<Vec<_>>())?;
    let trials = cases.iter().zip(replies).map(|(&(case, depth), (reply, batched))| {
        let (symptom, verdict) = (reply.failure(case, NAME, Blame::Unknown), reply.without_comparison(case));
        Trial { case, depth, reply, batched, symptom, right: None, harmless: None, verdict }
    });
    let mut trials: Vec<_> = trials.collect();

    let stages = [(Stage::Lowered, Blame::Lowering), (Stage::Optimised, Blame::Optimizer)];
    for (stage, blame) in stages.into_iter().take(if mode == Mode::NoOptimize { 1 } else { 2 }) {
        let wanted =
            |trial: &&mut Trial| trial.verdict.is_none() && (trial.symptom.is_some() || trial.depth == Depth::Full);
        let open: Vec<_> = trials.iter_mut().filter(wanted).collect();
        let emitted = emit_all(invoker, &open.iter().map(|trial| trial.case).collect::<Vec<_>>(), stage)?;
        for (trial, emitted) in open.into_iter().zip(emitted) {
            match inspect(trial.case, emitted, blame) {
                // The optimiser may delete an unused expression that traps.
                Product::Wrong(failure)
                    if blame == Blame::Optimizer
                        && trial.case.end.is_err()
                        && failure.lead.oracle == Oracle::Output =>
                {
                    trial.verdict = Some(Verdict::Inconclusive("the optimiser removed a trap".to_owned()));
                }
                product => trial.consider(invoker, product, seen)?,
            }
        }
    }
    let verdicts =
        trials.into_iter().map(|mut trial| match trial.verdict.take().unwrap_or_else(|| trial.last_word()) {
            Verdict::Failed(failure) => {
                let mode = (mode != Mode::Default).then(|| mode.to_string());
                Failure { mode, shown: Some(trial.reply.shown()), batched: trial.batched, ..*failure }.into()
            }
            other => other,
        });
    Ok(verdicts.collect())
}

/// Judges a program from one stage's MIR alone, where that is enough to see whether it fails `like` another.
pub(super) fn shortcut(invoker: &Invoker, case: &Case, like: &Failure) -> Result<Option<Verdict>> {
    let stage = match like.blame {
        _ if !invoker.binary.writes_invalid_mir
            || matches!(like.detail.as_deref(), Some(MISSING_FUNCTION | LOGIC_ON_INTEGERS)) =>
        {
            return Ok(None);
        }
        Blame::Lowering => Stage::Lowered,
        Blame::Vm if like.detail.as_deref() == Some(SEQUENTIAL_PHIS) => {
            if invoker.binary.mode == Mode::NoOptimize {
                Stage::Lowered
            } else {
                Stage::Optimised
            }
        }
        _ => return Ok(None),
    };
    let failure = match inspect(case, invoker.emit(&case.source(), stage)?, Blame::Lowering) {
        Product::Right(mir, _) if like.blame == Blame::Vm => {
            let run = interpret(case, &mir, PhiOrder::Sequential);
            output::check(&case.expected(), &run.outcome()).map(|lead| Failure {
                detail: like.detail.clone(),
                wrong: Some(run),
                ..Failure::new(NAME, Blame::Vm, lead)
            })
        }
        Product::Right(_, harmless) => harmless,
        Product::Wrong(failure) => Some(failure),
        Product::Unknown(reason) => return Ok(Some(Verdict::Inconclusive(reason))),
    };
    Ok(Some(failure.map_or(Verdict::Agreed(None), |failure| {
        Failure { mode: like.mode.clone(), needs_no_optimize: like.needs_no_optimize, ..failure }.into()
    })))
}
