//! The calls that a method makes: stubs are answered and logged, the same on both sides.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use hakofuzz_core::{Heap, Trap, Value};
use hakofuzz_lang::{Hooks, MethodId};
use rustc_hash::{FxHashMap, FxHasher};

use super::input::{CallKey, Input, build};
use crate::Library;
use crate::datum::Datum;

/// A call of a stub, or one that the method under audit makes itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub key: CallKey,
    pub args: Vec<Datum>,
    /// How many bytes had been printed before it.
    pub printed: usize,
    /// None if it did not return, or was not recorded.
    pub result: Option<Datum>,
}

/// Hooks for one run.
pub(crate) struct Calls<'a> {
    library: &'a Library,
    input: &'a Input,
    /// How many calls are active. The method under audit is the first.
    pub depth: usize,
    /// For each callee, how many lists of arguments it was given, and the number of each.
    numbers: FxHashMap<MethodId, FxHashMap<u64, usize>>,
    is_recording: bool,
    /// For each active call, its place in `log`.
    open: Vec<Option<usize>>,
    /// The calls of stubs; if it is recording, also the method's own.
    pub log: Vec<Call>,
    /// If it is recording, every method that ran.
    pub executed: BTreeSet<MethodId>,
}

impl<'a> Calls<'a> {
    pub fn new(library: &'a Library, input: &'a Input) -> Self {
        Self {
            library,
            input,
            depth: 0,
            numbers: FxHashMap::default(),
            is_recording: false,
            open: Vec::new(),
            log: Vec::new(),
            executed: BTreeSet::new(),
        }
    }

    pub fn recording(library: &'a Library, input: &'a Input) -> Self {
        Self { is_recording: true, ..Self::new(library, input) }
    }

    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The calls of stubs so far, in order.
    pub fn outside(&self) -> impl Iterator<Item = &Call> {
        self.log.iter().filter(|call| self.library.stubs.contains_key(&call.key.callee))
    }

    /// References count by their type alone, as they do in a table of results.
    fn key(&mut self, callee: MethodId, args: &[Value], heap: &Heap) -> CallKey {
        let mut hasher = FxHasher::default();
        for &arg in args {
            match arg {
                Value::Str(text) => heap.str(text).hash(&mut hasher),
                Value::Array(_) | Value::Map(_) | Value::Object(_) => arg.ty().hash(&mut hasher),
                _ => arg.hash(&mut hasher),
            }
        }
        let numbers = self.numbers.entry(callee).or_default();
        let next = numbers.len();
        CallKey { callee, nth: *numbers.entry(hasher.finish()).or_insert(next) }
    }
}

impl Hooks for Calls<'_> {
    fn call(
        &mut self,
        callee: MethodId,
        _: Option<Value>,
        args: &[Value],
        heap: &mut Heap,
    ) -> Option<Result<Value, Trap>> {
        let (is_stub, is_direct) = (self.library.stubs.contains_key(&callee), self.depth == 1);
        self.depth += 1;
        if self.is_recording {
            self.executed.insert(callee);
        }
        let is_logged = is_stub || (is_direct && self.is_recording);
        self.open.push(is_logged.then_some(self.log.len()));
        if !is_logged && (!is_direct || self.input.results.is_empty()) {
            return None;
        }
        let key = self.key(callee, args, heap);
        if is_logged {
            let args = args.iter().map(|&arg| Datum::of(arg, heap)).collect();
            self.log.push(Call { key, args, printed: heap.output().len(), result: None });
        }
        match self.input.results.get(&key).or_else(|| self.library.usual_results.get(&callee)) {
            Some(result) => Some(build(result, heap, &mut |_, _, _, _| Ok(()))),
            None => is_stub.then_some(Ok(Value::Null)),
        }
    }

    fn returned(&mut self, result: Result<Value, Trap>, heap: &Heap) {
        self.depth -= 1;
        if let Some(Some(index)) = self.open.pop()
            && self.is_recording
        {
            self.log[index].result = result.ok().map(|value| Datum::of(value, heap));
        }
    }
}
