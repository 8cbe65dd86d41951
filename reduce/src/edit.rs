//! One change to a syntax tree.

use hakofuzz_lang::Program;

/// A change with a name, so that a reduction can be traced. It does nothing where earlier edits left it no place.
pub(crate) struct Edit {
    pub name: &'static str,
    change: Box<dyn Fn(&mut Program)>,
}

impl Edit {
    pub fn new(name: &'static str, change: impl Fn(&mut Program) + 'static) -> Self {
        Self { name, change: Box::new(change) }
    }

    /// A change that knows the methods of `program` by their ids. Once an earlier edit has removed one, and so
    /// renumbered the others, it waits for the next round.
    pub fn of_methods(name: &'static str, program: &Program, change: impl Fn(&mut Program) + 'static) -> Self {
        let count = program.methods.len();
        Self::new(name, move |program| {
            if program.methods.len() == count {
                change(program);
            }
        })
    }

    /// A copy of the program with the change made.
    pub fn applied_to(&self, program: &Program) -> Program {
        let mut edited = program.clone();
        (self.change)(&mut edited);
        edited
    }
}
