//! What the names in a MIR JSON document stand for: its functions, boxes and methods.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mir_raw::{RawFunction, RawModule};
use crate::mir::{Module, Selector};
use crate::{FunctionId, SelectorId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BoxKind {
    Static,
    Instance,
}

/// A function's name of the form `Box.name/arity`.
struct MethodName<'a> {
    owner: &'a str,
    name: &'a str,
    arity: usize,
    /// Whether it has a parameter for `me`. Nothing else in the document tells an instance method from a static one.
    takes_me: bool,
}

impl<'a> MethodName<'a> {
    fn of(function: &'a RawFunction) -> Option<Self> {
        let (path, arity) = function.name.rsplit_once('/')?;
        let ((owner, name), arity) = (path.rsplit_once('.')?, arity.parse().ok()?);
        Some(Self { owner, name, arity, takes_me: function.params.len() > arity })
    }
}

pub(super) struct Names<'a> {
    functions: FxHashMap<&'a str, FunctionId>,
    boxes: FxHashMap<&'a str, BoxKind>,
    selectors: FxHashMap<(&'a str, usize), SelectorId>,
}

impl<'a> Names<'a> {
    /// Numbers the functions that are to be read, which it returns with their indices, and gives `module` its selectors.
    pub fn of(raw: &'a RawModule, module: &mut Module) -> (Self, Vec<(usize, &'a RawFunction)>) {
        let kept = kept_functions(raw);
        let numbered = || kept.iter().zip(0..).map(|(&(_, function), id)| (function, FunctionId(id)));
        let mut methods = BTreeMap::<_, Vec<_>>::new();
        for (function, id) in numbered() {
            if let Some(MethodName { owner, name, arity, takes_me: true }) = MethodName::of(function) {
                methods.entry((name, arity)).or_default().push((owner, id));
            }
        }
        let mut selectors = FxHashMap::default();
        for ((name, arity), mut methods) in methods {
            selectors.insert((name, arity), SelectorId(module.selectors.len() as u32));
            module.selectors.push(Selector::new(name, &mut methods, &mut module.texts));
        }
        let functions = numbered().map(|(function, id)| (function.name.as_str(), id)).collect();
        (Self { functions, boxes: box_kinds(raw), selectors }, kept)
    }

    pub fn function(&self, name: &str) -> Option<FunctionId> {
        self.functions.get(name).copied()
    }

    pub fn kind_of(&self, name: &str) -> Option<BoxKind> {
        self.boxes.get(name).copied()
    }

    /// The selector, if some user box has such a method.
    pub fn selector(&self, name: &str, arity: usize) -> Option<SelectorId> {
        self.selectors.get(&(name, arity)).copied()
    }
}

/// A box is static if it has methods and none takes `me`.
fn box_kinds(raw: &RawModule) -> FxHashMap<&str, BoxKind> {
    let mut kinds = FxHashMap::from_iter([("Main", BoxKind::Static)]);
    for method in raw.functions.iter().filter_map(MethodName::of) {
        let kind = kinds.entry(method.owner).or_insert(BoxKind::Static);
        if method.takes_me {
            *kind = BoxKind::Instance;
        }
    }
    for declared in &raw.user_box_decls {
        kinds.entry(&declared.name).or_insert(BoxKind::Instance);
    }
    kinds
}

/// Hakorune adds these to every program that does not define them.
fn is_generated(name: &str) -> bool {
    name == "condition_fn" || name.ends_with(".equals/1") || name.ends_with(".toString/0")
}

/// All functions but those with a generated name that no call can reach.
fn kept_functions(raw: &RawModule) -> Vec<(usize, &RawFunction)> {
    let insts = raw.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.instructions);
    let callees = insts.map(|inst| &inst["mir_call"]["callee"]);
    let (mut names, mut methods) = (FxHashSet::default(), FxHashSet::default());
    for callee in callees {
        if let Some(name) = callee["name"].as_str().or(callee["method"].as_str()) {
            names.insert(name);
            methods.extend(callee["box_name"].as_str().map(|owner| (owner, name)));
        }
    }
    let is_called = |function| match MethodName::of(function) {
        Some(MethodName { name, takes_me: true, .. }) => names.contains(name),
        Some(MethodName { owner, name, .. }) => methods.contains(&(owner, name)),
        None => false,
    };
    let functions = raw.functions.iter().enumerate();
    functions.filter(|&(_, f)| !is_generated(&f.name) || names.contains(f.name.as_str()) || is_called(f)).collect()
}
