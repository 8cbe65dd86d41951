//! The part of a module that one function can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use crate::{FunctionId, Op};

impl Module {
    /// A module of one function, as its entry, and of those that it can call.
    ///
    /// A call by name reaches the methods of the boxes that these functions make; or of all boxes, if the root has
    /// parameters, through which any instance may come.
    pub fn rooted_at(&self, root: FunctionId) -> Self {
        let reached = Reach::from(self, root);
        let (texts, unknown, selectors) = (self.texts.clone(), self.unknown.clone(), self.selectors.clone());
        let mut module = Self { texts, unknown, selectors, entry: Some(FunctionId(0)), ..Self::default() };
        for old in &reached.order {
            let function = module.functions.add();
            function.clone_from(&self.functions[old.index()]);
            for inst in function.blocks.iter_mut().flatten() {
                if let Op::Call(callee, _) = &mut inst.op {
                    *callee = reached.new_ids[callee];
                }
            }
        }
        for selector in &mut module.selectors {
            let kept = selector.methods.iter().filter_map(|(class, old)| Some((*class, *reached.new_ids.get(old)?)));
            selector.methods = kept.collect();
        }
        module
    }
}

/// The functions that are reached, numbered in the order in which they are found.
#[derive(Default)]
struct Reach {
    order: Vec<FunctionId>,
    new_ids: FxHashMap<FunctionId, FunctionId>,
}

impl Reach {
    fn from(module: &Module, root: FunctionId) -> Self {
        let takes_any_box = !module.functions[root.index()].params.is_empty();
        let (mut made, mut called) = (FxHashSet::default(), FxHashSet::default());
        // For each box that is not made so far, its methods whose names are called.
        let mut waiting = FxHashMap::<&str, Vec<FunctionId>>::default();
        let (mut reach, mut done) = (Self::default(), 0);
        reach.add(root);
        while let Some(&function) = reach.order.get(done) {
            done += 1;
            for (_, inst) in module.functions[function.index()].insts() {
                match inst.op {
                    Op::Call(callee, _) => reach.add(callee),
                    Op::NewObject(class, _) => {
                        let class = &module.texts[class];
                        made.insert(class);
                        waiting.remove(class).into_iter().flatten().for_each(|method| reach.add(method));
                    }
                    Op::Method(selector, _) if called.insert(selector) => {
                        for &(class, method) in &module.selectors[selector.index()].methods {
                            let class = &module.texts[class];
                            if takes_any_box || made.contains(class) {
                                reach.add(method);
                            } else {
                                waiting.entry(class).or_default().push(method);
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        reach
    }

    fn add(&mut self, function: FunctionId) {
        self.new_ids.entry(function).or_insert_with(|| {
            self.order.push(function);
            FunctionId(self.order.len() as u32 - 1)
        });
    }
}
