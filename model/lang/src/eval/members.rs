//! The members of user boxes by name, as a run looks them up.

use rustc_hash::FxHashMap;

use crate::{BoxId, IntType, MethodId, MethodKind, Program};
use hakofuzz_core::Value;

/// Filled when a run makes its first instance, so that a program without any pays nothing.
#[derive(Default)]
pub(super) struct Members<'a> {
    is_filled: bool,
    /// By box and name. The last of a name hides the others.
    pub methods: FxHashMap<(&'a str, &'a str), MethodId>,
    /// By box.
    pub births: FxHashMap<BoxId, Vec<MethodId>>,
    /// The fields that have a fixed-width integer type, by box and name.
    pub integer_fields: FxHashMap<(&'a str, &'a str), IntType>,
    /// The one instance of each static box that has needed it, by name.
    pub singletons: FxHashMap<&'a str, Value>,
}

impl<'a> Members<'a> {
    pub fn fill(&mut self, program: &'a Program) {
        if std::mem::replace(&mut self.is_filled, true) {
            return;
        }
        for (id, method) in program.methods.iter() {
            match method.kind {
                MethodKind::Named => {
                    _ = self.methods.insert((&program[program[method.owner].name], &program[method.name]), id)
                }
                MethodKind::Birth => self.births.entry(method.owner).or_default().push(id),
                MethodKind::Initialiser => {}
            }
        }
        for decl in program.boxes.values() {
            for field in &program[decl.fields] {
                if let Some(ty) = field.annotation.and_then(|annotation| program[annotation].parse().ok()) {
                    self.integer_fields.insert((&program[decl.name], &program[field.name]), ty);
                }
            }
        }
    }
}
