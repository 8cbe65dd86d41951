//! The rarer ways to write static boxes and `main`. They mean the same, and go through other parts of a compiler.

use hakofuzz_lang::{BoxForm, Invocation, Program};

/// Writes each static box but that of `main` as a `flow`.
pub(crate) fn write_flows(program: &mut Program) {
    let main_box = program.entry.map(|entry| program[entry].owner);
    for (id, decl) in program.boxes.iter_mut() {
        if decl.form == BoxForm::Static && Some(id) != main_box {
            decl.form = BoxForm::Flow;
        }
    }
}

/// Writes the method that `main` hands over to as top-level statements, in place of both.
pub(crate) fn write_as_a_script(program: &mut Program) {
    let (Some(main), Some(work)) = (program.entry, Invocation::packaged_in(program)) else { return };
    program[work].owner = program.add_box("", BoxForm::Script);
    program.entry = Some(work);
    program.retain_methods(|id| id != main);
    program.drop_empty_boxes();
}
