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

    /// A copy of the program with the change made.
    pub fn applied_to(&self, program: &Program) -> Program {
        let mut edited = program.clone();
        (self.change)(&mut edited);
        edited
    }
}
