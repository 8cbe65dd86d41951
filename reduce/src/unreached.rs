//! The pass that cuts, in a few large steps, what never ran. Most of a program with imports is of that kind.

use hakofuzz_lang::{BlockId, Expr, Program, shape};
use rustc_hash::FxHashSet;

use crate::edit::Edit;
use crate::execution::Execution;
use crate::statements::remove_where;
use crate::width::is_wide;

/// A program of the core subset with no more methods than this loses them one by one.
const FEW_METHODS: usize = 50;
/// The numbers of parts in which methods are offered, if they cannot all go at once.
const PARTS: [usize; 3] = [2, 8, 32];

/// All that never ran; then all such methods; then parts of them.
pub(crate) fn cuts(program: &Program, execution: &Execution) -> Vec<Edit> {
    if program.methods.len() <= FEW_METHODS && !is_wide(program) {
        return Vec::new();
    }
    // A method is known by its body, since its id changes when another goes.
    let bodies = program.methods.values().map(|method| method.body);
    let unreached: Vec<_> = bodies.filter(|&body| !execution.entered(body)).collect();
    let sites = shape::sites(program).into_iter();
    let stmts: FxHashSet<_> = sites.map(|site| site.stmt).filter(|&stmt| !execution.ran(stmt)).collect();

    let all = unreached.clone();
    let mut edits = vec![Edit::new("remove all that never ran", move |program| {
        program.declarations.clear();
        remove_where(program, |_, stmt| stmts.contains(&stmt));
        remove_methods(program, &all);
    })];
    let mut lengths: Vec<_> = [1].iter().chain(&PARTS).map(|&parts| unreached.len().div_ceil(parts).max(1)).collect();
    lengths.dedup();
    for part in lengths.into_iter().flat_map(|length| unreached.chunks(length).map(<[_]>::to_vec)) {
        edits.push(Edit::new("remove methods that never ran", move |program| remove_methods(program, &part)));
    }
    let length = program.declarations.len().div_ceil(PARTS[2]).max(1);
    for part in program.declarations.chunks(length).map(<[_]>::to_vec) {
        edits.push(Edit::new("remove declarations", move |program| {
            program.declarations.retain(|declaration| !part.contains(declaration))
        }));
    }
    edits
}

/// Removes the methods with these bodies. One that the rest of the program still names is only emptied.
fn remove_methods(program: &mut Program, bodies: &[BlockId]) {
    let bodies: FxHashSet<_> = bodies.iter().copied().collect();
    let mut doomed: FxHashSet<_> = program.methods.keys().filter(|&id| bodies.contains(&program[id].body)).collect();
    for id in program.methods.keys().filter(|id| doomed.contains(id)) {
        program.set_block(program[id].body, []);
        program[id].verbatim = None;
    }
    let (mut names, mut classes) = (FxHashSet::default(), FxHashSet::default());
    program.walk_exprs(&mut |expr| match program[expr] {
        Expr::Call(callee, ..) => _ = doomed.remove(&callee),
        Expr::Method(name, _) => _ = names.insert(&program[name]),
        Expr::New(class, args) => _ = classes.insert((class, args.len())),
        _ => {}
    });
    doomed.retain(|&id| {
        let (method, name) = (program[id], &program[program[id].name]);
        let is_born = name == "birth" && classes.contains(&(method.owner, method.params.len()));
        let is_called = shape::has_receiver(program, id) && names.contains(name);
        !is_born && !is_called
    });
    program.retain_methods(|id| !doomed.contains(&id));
}
