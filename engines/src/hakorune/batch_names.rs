//! Renames the boxes and methods of a program apart from those of the others in its batch.
//!
//! Hakorune resolves some calls by looking for the one method of that name in the whole file. So names that are equal
//! inside a program stay equal, and none is shared between programs: each call then has the candidates that it has alone.

use hakofuzz_core::{Builtin, Text};
use hakofuzz_lang::{Expr, MethodKind, Program};
use rustc_hash::FxHashSet;

/// Methods that Hakorune calls, or makes, by itself.
const SPECIAL: [&str; 5] = ["equals", "fini", "str", "stringify", "toString"];

/// Whether renaming keeps what a compiler can make of a program. A method that is named like a builtin must keep
/// its name, and would then be a candidate for the calls of every other program.
pub(super) fn can_rename(program: &Program) -> bool {
    let has_a_meaning = |name| Builtin::named(name).is_some() || SPECIAL.contains(&name);
    let has_a_static_main = program.entry.is_some_and(|entry| program[program[entry].owner].form.is_static());
    has_a_static_main
        && program.unsupported().next().is_none()
        && !program.methods.values().any(|method| has_a_meaning(&program[method.name]))
}

/// The program with a suffix on the name of each box and method.
pub(super) fn renamed(original: &Program, suffix: &str) -> Program {
    let boxes: FxHashSet<_> = original.boxes.values().map(|decl| &original[decl.name]).collect();
    let named = original.methods.values().filter(|method| method.kind == MethodKind::Named);
    let methods: FxHashSet<_> = named.map(|method| &original[method.name]).collect();

    let mut program = original.clone();
    // An annotation may hold several names, as `Array<Cell>` does.
    let mut rename = |text: &mut Text, names: &FxHashSet<&str>| {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let pieces = original[*text].split_inclusive(|c| !is_in_name(c)).flat_map(|piece| {
            let name = piece.trim_end_matches(|c| !is_in_name(c));
            [name, if names.contains(name) { suffix } else { "" }, &piece[name.len()..]]
        });
        *text = program.texts.add(&pieces.collect::<String>());
    };
    for decl in program.boxes.values_mut() {
        rename(&mut decl.name, &boxes);
        let fields = program.fields[decl.fields].iter_mut();
        fields.flat_map(|field| &mut field.annotation).for_each(|text| rename(text, &boxes));
    }
    for method in program.methods.values_mut() {
        if method.kind == MethodKind::Named {
            rename(&mut method.name, &methods);
        }
        method.annotation.iter_mut().for_each(|text| rename(text, &boxes));
    }
    program.vars.values_mut().flat_map(|var| &mut var.annotation).for_each(|text| rename(text, &boxes));
    for expr in program.exprs.values_mut() {
        if let Expr::Method(name, _) = expr {
            rename(name, &methods);
        }
    }
    program
}
