//! Removing methods and boxes from a program, which renumbers those that stay.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

use crate::{Expr, MethodId, Program};

impl Program {
    /// Keeps only the methods that pass the test. No call of another may still be reachable.
    /// A field whose initialiser goes is left without one.
    pub fn retain_methods(&mut self, keep: impl Fn(MethodId) -> bool) {
        let renumbered = retain(&mut self.methods, keep);
        self.entry = self.entry.and_then(|entry| renumbered[entry]);
        for decl in self.boxes.values() {
            for field in &mut self.fields[decl.fields] {
                field.initialiser = field.initialiser.and_then(|initialiser| renumbered[initialiser]);
            }
        }
        for expr in self.exprs.values_mut() {
            if let Expr::Call(callee, args, form) = *expr {
                *expr = renumbered[callee].map_or(Expr::PLACEHOLDER, |callee| Expr::Call(callee, args, form));
            }
        }
    }

    /// Removes each box that has no methods and of which nothing makes an instance.
    pub fn drop_empty_boxes(&mut self) {
        let mut is_used = SecondaryMap::new();
        self.methods.values().for_each(|method| is_used[method.owner] = true);
        if self.boxes.keys().any(|id| !is_used[id]) {
            self.walk_exprs(&mut |expr| {
                if let Expr::New(class, _) = self[expr] {
                    is_used[class] = true;
                }
            });
        }
        let renumbered = retain(&mut self.boxes, |id| is_used[id]);
        for method in self.methods.values_mut() {
            method.owner = renumbered[method.owner].unwrap_or(method.owner);
        }
        for expr in self.exprs.values_mut() {
            if let Expr::New(class, args) = *expr {
                *expr = renumbered[class].map_or(Expr::PLACEHOLDER, |class| Expr::New(class, args));
            }
        }
    }
}

/// Filters a table, and gives the new id of each old one.
fn retain<K: EntityRef, V>(table: &mut PrimaryMap<K, V>, keep: impl Fn(K) -> bool) -> SecondaryMap<K, Option<K>> {
    let mut renumbered = SecondaryMap::new();
    for (id, item) in std::mem::replace(table, PrimaryMap::new()).into_iter().filter(|&(id, _)| keep(id)) {
        renumbered[id] = Some(table.push(item));
    }
    renumbered
}
