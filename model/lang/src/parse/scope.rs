//! Scope resolution: which declaration a name means at the current point.

use rustc_hash::FxHashMap;

use crate::VarId;

#[derive(Clone, Copy)]
struct Binding {
    var: VarId,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    visible: FxHashMap<&'s str, Binding>,
    /// For each open scope, the names that it declared and what they hid.
    open: Vec<Vec<(&'s str, Option<Binding>)>>,
}

impl<'s> Scopes<'s> {
    pub fn enter(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn leave(&mut self) {
        for (name, hidden) in self.open.pop().into_iter().flatten() {
            match hidden {
                Some(binding) => self.visible.insert(name, binding),
                None => self.visible.remove(name),
            };
        }
    }

    /// Returns false if the innermost scope has the name already.
    pub fn declare(&mut self, name: &'s str, var: VarId) -> bool {
        let depth = self.open.len();
        let hidden = self.visible.insert(name, Binding { var, depth });
        self.open[depth - 1].push((name, hidden));
        hidden.is_none_or(|binding| binding.depth < depth)
    }

    pub fn resolve(&self, name: &str) -> Option<VarId> {
        self.visible.get(name).map(|binding| binding.var)
    }
}
