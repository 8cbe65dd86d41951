//! Which methods and boxes a method mentions.

use std::collections::BTreeSet;

use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{BoxId, Expr, MethodId, MethodKind, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// The methods of a program, by what calls know of them.
#[derive(Default)]
pub(crate) struct References {
    by_name: FxHashMap<String, Vec<MethodId>>,
    /// The `birth` methods and field initialisers of each box.
    constructors: FxHashMap<BoxId, Vec<MethodId>>,
}

/// What one method mentions.
#[derive(Default)]
pub(crate) struct Mentions {
    /// What it calls by name, or runs through `new`.
    pub callees: BTreeSet<MethodId>,
    /// The methods of any box, static ones too, whose names it calls on a value.
    pub namesakes: BTreeSet<MethodId>,
    /// The boxes of which it makes instances.
    pub classes: BTreeSet<BoxId>,
}

impl References {
    pub fn of(program: &Program) -> Self {
        let mut references = Self::default();
        for (id, method) in program.methods.iter() {
            match method.kind {
                MethodKind::Named => references.by_name.entry(program[method.name].to_owned()).or_default().push(id),
                _ => references.constructors.entry(method.owner).or_default().push(id),
            }
        }
        references
    }

    pub fn named(&self, name: &str) -> &[MethodId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn constructors(&self, class: BoxId) -> &[MethodId] {
        self.constructors.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn mentions(&self, program: &Program, method: MethodId) -> Mentions {
        let mut mentions = Mentions::default();
        program.walk_exprs_in(program[method].body, &mut |expr| match program[expr] {
            Expr::Call(callee, ..) => _ = mentions.callees.insert(callee),
            Expr::New(class, _) => {
                mentions.classes.insert(class);
                mentions.callees.extend(self.constructors(class));
            }
            Expr::Method(name, _) => mentions.namesakes.extend(self.named(&program[name])),
            Expr::Builtin(builtin, _) => mentions.namesakes.extend(self.named(builtin.name())),
            _ => {}
        });
        mentions
    }

    /// A method and all that a call of it can run, nearest first. That includes making its receiver.
    pub fn closure(&self, program: &Program, method: MethodId) -> Vec<MethodId> {
        let (mut closure, mut seen, mut next) = (vec![method], FxHashSet::from_iter([method]), 0);
        while let Some(&id) = closure.get(next) {
            let Mentions { callees, namesakes, .. } = self.mentions(program, id);
            let dynamic = namesakes.into_iter().filter(|&other| has_receiver(program, other));
            let all = callees.into_iter().chain(dynamic).chain(self.constructors(program[id].owner).iter().copied());
            closure.extend(all.filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        closure
    }
}
