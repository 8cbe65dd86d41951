//! Dynamic dispatch.

use hakofuzz_core::{Builtin, Heap, Text, Texts, Trap, Value};

use crate::FunctionId;

/// A method name at one arity, and what a call of it can reach.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selector {
    /// The name.
    pub name: Text,
    /// The boxes that have such a method, in the order of their names, each with its function.
    pub(crate) methods: Vec<(Text, FunctionId)>,
    /// What is called on any other receiver.
    pub(crate) builtin: Option<Builtin>,
    /// `birth` is called on every new box, and does nothing for one that has none.
    is_birth: bool,
}

impl Selector {
    pub(crate) fn new(name: &str, methods: &mut [(&str, FunctionId)], texts: &mut Texts) -> Self {
        methods.sort_unstable();
        let methods = methods.iter().map(|&(class, function)| (texts.add(class), function)).collect();
        Self { name: texts.add(name), methods, builtin: Builtin::named(name), is_birth: name == "birth" }
    }

    /// The method of the receiver's box, if `args[0]` is an instance and has one.
    #[cold]
    pub(super) fn method_for(&self, args: &[Value], heap: &Heap) -> Option<FunctionId> {
        let &Value::Object(receiver) = args.first()? else { return None };
        let class = heap.str(heap.class_of(receiver));
        let index = self.methods.binary_search_by_key(&class, |&(class, _)| heap.str(class)).ok()?;
        Some(self.methods[index].1)
    }

    /// What a call of `named` runs. Hakorune's VM prefers the receiver's own method to that of another box.
    #[cold]
    pub(super) fn redirected(selectors: &[Self], named: FunctionId, args: &[Value], heap: &Heap) -> FunctionId {
        let selector = selectors.iter().find(|selector| selector.methods.iter().any(|&(_, method)| method == named));
        selector.and_then(|selector| selector.method_for(args, heap)).unwrap_or(named)
    }

    /// Makes the call on a receiver that has no method of its own for it.
    #[cold]
    pub(super) fn call_builtin(&self, args: &[Value], heap: &mut Heap) -> Result<Value, Trap> {
        match (self.builtin, args) {
            (Some(builtin), _) => heap.builtin(builtin, args),
            (None, [Value::Null, ..]) => Err(Trap::Type),
            (None, _) if self.is_birth => Ok(Value::Null),
            (None, _) => Err(Trap::NoSuchMethod),
        }
    }
}
