//! One worker's audit of the methods of a library.

use std::collections::BTreeMap;

use hakofuzz_engines::{Engine, Halt, Stage};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_lang::{Home, MethodId, Program, Stmt};
use hakofuzz_oracles::ssa;
use rustc_hash::FxHashMap;

use crate::lift::{Compiler, Lifted, MethodMir};
use crate::proof::{Comparer, Comparison, OwnFile, prove};
use crate::run::{Bench, Input};
use crate::search::{Effort, Kinds, Sample, explore};
use crate::{Audited, Branches, Examples, Library, Skip, Standing, Subject, Suspicion};

/// The weight of the methods that share a file. Larger files cost more for each, and a refusal makes half of one
/// compile again.
const BATCH_WEIGHT: usize = 40;

/// Audits methods with one or more engines, which are usually modes of one binary.
pub struct Auditor<'e> {
    compilers: Vec<Compiler<'e>>,
    examples: &'e Examples,
}

/// One engine's work on one file.
struct Work<'a, 'e> {
    compiler: &'a mut Compiler<'e>,
    home: Option<Home<'a>>,
    own_file: Option<OwnFile>,
}

impl<'e> Auditor<'e> {
    /// Opens a session of each engine. Each must give MIR and run programs.
    pub fn new(engines: &[&'e dyn Engine], examples: &'e Examples) -> Result<Self, Halt> {
        let compilers = engines.iter().map(|engine| {
            let optimises = engine.capabilities().stages.contains(Stage::Optimised);
            Ok(Compiler {
                session: engine.session()?,
                stage: if optimises { Stage::Optimised } else { Stage::Lowered },
            })
        });
        Ok(Self { compilers: compilers.collect::<Result<_, Halt>>()?, examples })
    }

    /// Audits some of a library's subjects, and gives their audits in the same order.
    /// `home` says where the file lies, if it has imports.
    pub fn audit(
        &mut self,
        library: &Library,
        subjects: &[&Subject],
        home: Option<Home>,
    ) -> Result<Vec<Audited>, Halt> {
        let mut works: Vec<_> =
            self.compilers.iter_mut().map(|compiler| Work { compiler, home, own_file: None }).collect();
        let mut done = FxHashMap::default();
        for subject in subjects {
            if let Some(skip) = &subject.unsupported {
                let standings = vec![Standing::Skipped(skip.clone()); works.len()];
                done.insert(subject.id, Audited { branches: Branches::default(), standings });
            }
        }
        let kinds = Kinds::of(library);
        let supported = subjects.iter().copied().filter(|subject| subject.unsupported.is_none());
        for batch in batches(&library.program, supported) {
            let methods: Vec<_> = batch.iter().map(|subject| subject.id).collect();
            let lifted = lift_with_each(&mut works, library, &methods)?;
            for (index, subject) in batch.into_iter().enumerate() {
                let mut bench = Bench::new(library, subject.id);
                let (samples, branches) = if lifted.iter().any(|lifted| lifted[index].is_ok()) {
                    explore(&mut bench, subject, &kinds, self.examples, Effort::to_audit(subject))
                } else {
                    (Vec::new(), Branches::default())
                };
                let (mut standings, mut proved) = (Vec::new(), None);
                for (work, lifted) in works.iter_mut().zip(&lifted) {
                    standings.push(work.judge(&mut bench, subject, &lifted[index], &samples, &mut proved)?);
                }
                done.insert(subject.id, Audited { branches, standings });
            }
        }
        Ok(subjects.iter().map(|subject| done[&subject.id].clone()).collect())
    }
}

/// Cuts methods into runs that are light enough to share a file.
fn batches<'s>(program: &Program, subjects: impl Iterator<Item = &'s Subject>) -> Vec<Vec<&'s Subject>> {
    let (mut batches, mut room) = (Vec::<Vec<_>>::new(), 0);
    for subject in subjects {
        let weight = weight(program, subject.id);
        match batches.last_mut() {
            Some(batch) if weight <= room => batch.push(subject),
            _ => {
                batches.push(vec![subject]);
                room = BATCH_WEIGHT;
            }
        }
        room = room.saturating_sub(weight);
    }
    batches
}

/// For each engine, the MIR of each method. One that is too slow to compile is not tried with the later engines.
fn lift_with_each(works: &mut [Work], library: &Library, methods: &[MethodId]) -> Result<Vec<Vec<Lifted>>, Halt> {
    const TOO_SLOW: Standing = Standing::Skipped(Skip::TooSlow);
    let (mut open, mut all) = (methods.to_vec(), Vec::new());
    for work in works {
        let lifted = if open.is_empty() { Vec::new() } else { work.compiler.lift(library, &open)? };
        let mut lifted: BTreeMap<_, _> = open.iter().copied().zip(lifted).collect();
        open.retain(|method| lifted[method].as_ref().err() != Some(&TOO_SLOW));
        all.push(methods.iter().map(|method| lifted.remove(method).unwrap_or(Err(TOO_SLOW))).collect());
    }
    Ok(all)
}

/// How much a method costs to compile, and how likely it is to be refused.
fn weight(program: &Program, method: MethodId) -> usize {
    let (mut ifs, mut loops) = (0, 0);
    program.walk_block(program[method].body, &mut |stmt| match program[stmt] {
        Stmt::If(..) => ifs += 1,
        Stmt::Loop(..) => loops += 1,
        _ => {}
    });
    2 + ifs + ifs * ifs / 6 + 15 * loops
}

impl Work<'_, '_> {
    /// `proved` is the input of a proof with another engine. It is tried first, so that one program can stand for both.
    fn judge(
        &mut self,
        bench: &mut Bench,
        subject: &Subject,
        lifted: &Lifted,
        samples: &[Sample],
        proved: &mut Option<Input>,
    ) -> Result<Standing, Halt> {
        let mir = match lifted {
            Ok(mir) => mir,
            Err(standing) => return Ok(standing.clone()),
        };
        let bound = bench.bind(mir);
        let mut standing = if samples.is_empty() { Standing::Skipped(Skip::NoInput) } else { Standing::Agreed };
        // A VM may assign PHIs one after another. Only a run can tell, so that order alone makes no suspect.
        let orders: &[_] = match samples {
            [] => &[],
            _ if subject.has_loop => &[PhiOrder::Parallel, PhiOrder::Sequential],
            _ => &[PhiOrder::Parallel],
        };
        for &phi_order in orders {
            let mut comparer = Comparer { bench, mir: &bound, phi_order };
            let found = match comparer.compare(samples, proved.clone()) {
                Comparison::Agreed => continue,
                Comparison::UnknownOp => Standing::Skipped(Skip::UnknownOp),
                Comparison::DiffersIfMadeUp => Standing::Suspect(Suspicion::NeedsMadeUpResults),
                Comparison::Differs(witnesses) => match prove(self.compiler, &mut comparer, mir, &witnesses)? {
                    Ok((mut proof, witness)) => {
                        proof.in_its_file =
                            self.own_file(comparer.bench.library)?.check(subject, &mut comparer, &witnesses[witness]);
                        *proved = Some(witnesses[witness].input.clone());
                        return Ok(Standing::Miscompiled(Box::new(proof)));
                    }
                    Err(suspicion) => Standing::Suspect(suspicion),
                },
            };
            if phi_order == PhiOrder::Parallel {
                standing = found;
            }
        }
        Ok(match broken_rule(mir) {
            Some(rule) if !matches!(standing, Standing::Suspect(_)) => Standing::Suspect(Suspicion::InvalidMir(rule)),
            _ => standing,
        })
    }

    fn own_file(&mut self, library: &Library) -> Result<&OwnFile, Halt> {
        let own_file = match self.own_file.take() {
            Some(own_file) => own_file,
            None => OwnFile::compile(self.compiler, library, self.home)?,
        };
        Ok(self.own_file.insert(own_file))
    }
}

fn broken_rule(mir: &MethodMir) -> Option<String> {
    let defect = ssa::Checker::default().check_one(&mir.module, mir.function).next()?;
    Some(<&str>::from(defect.rule).to_owned())
}
