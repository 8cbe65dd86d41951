//! Shares processes among units, since starting the binary costs more than compiling a small program.
//!
//! A refusal or an error ends a process. It is charged to the unit that was being lowered or run, and the others are
//! tried again. Where no unit can be charged, the batch is halved.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use hakofuzz_lang::Expr;

use super::batch_file::{BatchFile, Member};
use super::binary::MirFlag;
use super::invoke::{Answer, File, Invoker};
use super::messages::error_text;
use super::mode::Mode;
use super::trace;
use crate::{Breakage, Ending, Halt, Mir, Obstacle, Outcome, Reply, Run, Stage, Unit};

/// Larger files cost more for each program, since some of Hakorune's passes are quadratic.
const SIZE: usize = 8;
/// The same for their expressions, which count once for each method since calls have the whole file analysed again.
const MAX_WEIGHT: usize = 900;

/// Hands over the reply for each unit as soon as it is settled.
pub(super) fn produce(
    invoker: &Invoker,
    stage: Stage,
    units: &[Unit],
    receive: &mut dyn FnMut(Reply),
) -> Result<(), Halt> {
    let can_share = match stage {
        Stage::Run => invoker.binary.mode != Mode::RoundTrip,
        Stage::Lowered | Stage::Optimised => invoker.binary.mir_flag == Some(MirFlag::Unverified),
        Stage::RunUnoptimised | Stage::Executable => false,
    };
    let mut batcher = Batcher { invoker, stage, replies: Vec::new() };
    let mut members = Vec::new();
    for (position, unit) in units.iter().enumerate() {
        match Member::of(position, unit) {
            Some(member) if can_share => members.push(member),
            _ => batcher.alone(position, unit)?,
        }
        batcher.replies.drain(..).for_each(&mut *receive);
    }
    // Hakorune analyses a whole file again for each level of calls and after rewriting any method call, so programs
    // with neither are kept from paying for those that have them.
    members.sort_by_cached_key(|member| {
        let program = member.unit.program;
        (program.methods.len().min(4), program.exprs.values().any(|expr| matches!(expr, Expr::Builtin(..))))
    });
    let mut waiting = VecDeque::from(members);
    while !waiting.is_empty() {
        let batch: Vec<_> = waiting.drain(..batch_length(&waiting)).collect();
        for member in batcher.together(&batch)?.into_iter().rev() {
            waiting.push_front(member);
        }
        batcher.replies.drain(..).for_each(&mut *receive);
    }
    Ok(())
}

/// How many of the first members go into one file.
fn batch_length(waiting: &VecDeque<Member>) -> usize {
    let mut weight = 0;
    let fits = |member: &&Member| {
        let program = member.unit.program;
        weight += program.exprs.len() * program.methods.len().saturating_sub(1).clamp(1, 4);
        weight <= MAX_WEIGHT
    };
    waiting.iter().take(SIZE).take_while(fits).count().max(1)
}

struct Batcher<'a> {
    invoker: &'a Invoker<'a>,
    stage: Stage,
    replies: Vec<Reply<'static>>,
}

impl Batcher<'_> {
    fn alone(&mut self, position: usize, unit: &Unit) -> Result<(), Halt> {
        let answer = self.invoker.produce(&File::from(unit), self.stage)?;
        self.replies.push(Reply::alone(position, answer.outcome));
        Ok(())
    }

    /// Settles at least one member, and gives those that are left.
    fn together<'m>(&mut self, members: &[Member<'m>]) -> Result<Vec<Member<'m>>, Halt> {
        if let [only] = members {
            self.alone(only.position, only.unit)?;
            return Ok(Vec::new());
        }
        let batch = BatchFile::of(members);
        let source = Arc::<str>::from(&*batch.file.source);
        let answer = self.invoker.produce(&batch.file, self.stage)?;
        let settled = self.share_out(&batch, &answer)?;
        if settled.is_empty() {
            self.in_parts(members, answer.outcome, source)?;
            return Ok(Vec::new());
        }
        let left = (0..members.len()).filter(|index| settled.iter().all(|(done, _)| done != index));
        let left = left.map(|index| members[index]).collect();
        for (index, outcome) in settled {
            self.replies
                .push(Reply { batch: Some(Arc::clone(&source)), ..Reply::alone(members[index].position, outcome) });
        }
        Ok(left)
    }

    /// Settles all members of a batch whose `outcome` could be charged to none.
    fn in_parts(&mut self, members: &[Member], outcome: Outcome<'static>, source: Arc<str>) -> Result<(), Halt> {
        let first = self.replies.len();
        // Halves of a batch that timed out would each wait as long again.
        let size = if is_timeout(&outcome) { 1 } else { members.len().div_ceil(2) };
        for part in members.chunks(size) {
            let mut left = part.to_vec();
            while !left.is_empty() {
                left = self.together(&left)?;
            }
        }
        // What only the whole batch shows must not be lost. A member that did nothing odd carries it.
        let parts = &self.replies[first..];
        if self.stage != Stage::Run || parts.iter().any(|part| is_breakage(&part.outcome) || is_timeout(&part.outcome))
        {
            return Ok(());
        }
        let outcome = match outcome {
            Outcome::Unable(Obstacle::Timeout) => {
                let file = BatchFile::of(members).file;
                self.invoker.produce(&File { budget: file.budget.patient(), ..file }, self.stage)?.outcome
            }
            Outcome::Unable(Obstacle::OutOfStack) => Outcome::Broke(Breakage::StackOverflow),
            other => other,
        };
        if (is_breakage(&outcome) || is_timeout(&outcome))
            && let Some(carrier) = self.replies[first..].iter_mut().find(|part| matches!(part.outcome, Outcome::Ran(_)))
        {
            *carrier = Reply { batch: Some(source), ..Reply::alone(carrier.unit, outcome) };
        }
        Ok(())
    }

    /// What the answer for a batch says about single members, by their index.
    fn share_out(&self, batch: &BatchFile, answer: &Answer) -> Result<Vec<(usize, Outcome<'static>)>, Halt> {
        Ok(match &answer.outcome {
            Outcome::Mir(whole) => {
                let members = 0..batch.file.programs.len();
                let parts = members.filter_map(|index| Some((index, batch.mir_of(index, &whole.module)?)));
                let mir = |module| Mir {
                    routes: trace::families(&answer.finished.stderr, &module),
                    module: Cow::Owned(module),
                };
                parts.map(|(index, module)| (index, Outcome::Mir(mir(module)))).collect()
            }
            // Before anything is printed, it may as well be the compiler that stopped.
            Outcome::Ran(Run { output, ending: Ending::Broke(_) | Ending::Complained { .. } }) if output.is_empty() => {
                Vec::new()
            }
            Outcome::Ran(whole) => batch.split(whole).into_iter().map(Outcome::Ran).enumerate().collect(),
            Outcome::Refused(_) | Outcome::Broke(_) if self.stage == Stage::Run => {
                self.culprit(batch, answer)?.map(|index| (index, answer.outcome.clone())).into_iter().collect()
            }
            _ => Vec::new(),
        })
    }

    /// The member at which compiling stopped. About half of all messages do not name their method; the trace does.
    fn culprit(&self, batch: &BatchFile, answer: &Answer) -> Result<Option<usize>, Halt> {
        // In the strict modes, the log before the message names every method that was lowered without trouble.
        if let Some(index) = error_text(&answer.finished).and_then(|message| batch.named_in(message)) {
            return Ok(Some(index));
        }
        let traced = self.invoker.run(&batch.file, self.invoker.binary.mode, &[], &trace::ENV)?;
        let stops_again = matches!(traced.outcome, Outcome::Refused(_) | Outcome::Broke(_));
        Ok(trace::last_function(&traced.finished.stderr).filter(|_| stops_again).and_then(|name| batch.owner_of(name)))
    }
}

fn is_timeout(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Unable(Obstacle::Timeout))
}

fn is_breakage(outcome: &Outcome) -> bool {
    matches!(
        outcome,
        Outcome::Broke(_) | Outcome::Ran(Run { ending: Ending::Broke(_), .. }) | Outcome::Unable(Obstacle::OutOfStack)
    )
}
