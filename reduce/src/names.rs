//! Standard names, so that two programs with one cause tend to end as the same text.

use std::collections::BTreeSet;

use hakofuzz_core::{Builtin, Text, Value};
use hakofuzz_lang::{BoxForm, Expr, MethodKind, Program, Stmt, VarId, shape};
use rustc_hash::FxHashMap;

/// The names of boxes, fields and methods that must stay as they are.
pub(crate) type Kept = BTreeSet<String>;

const METHODS: &[&str] = &["f", "g", "h"];

/// Whether a reduction gives methods such a name. A reduced program has another only if the predicate needs it.
pub fn is_standard_method_name(name: &str) -> bool {
    METHODS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// The program with counters called `i`, `j`, `k`, other variables `a`, `b`, `c`, methods `f`, `g`, `h`, boxes `A`,
/// `B`, `C` and fields `x`, `y`, `z`, in order of appearance.
pub(crate) fn standard(program: &Program, kept: &Kept) -> Program {
    let mut renamed = program.clone();
    rename_variables(program, &mut renamed);
    // Text that is not modelled may name any member.
    if program.unsupported().next().is_some() {
        return renamed;
    }
    rename_methods(program, &mut renamed, kept);
    if program.boxes.values().any(|decl| decl.form == BoxForm::Plain && &program[decl.name] != "Main") {
        let mut kept = kept.clone();
        kept.extend(mentioned(program).into_iter().chain(["Main"]).map(str::to_owned));
        rename_boxes_and_fields(program, &mut renamed, &kept);
    }
    renamed
}

/// The names of a program's boxes, fields and methods.
pub(crate) fn of_members(program: &Program) -> Kept {
    let methods =
        program.methods.iter().filter(|&(id, method)| method.kind == MethodKind::Named && program.entry != Some(id));
    let boxes = program.boxes.values().filter(|decl| decl.form == BoxForm::Plain);
    let fields = boxes.clone().flat_map(|decl| &program[decl.fields]).map(|field| field.name);
    let names = methods.map(|(_, method)| method.name).chain(boxes.map(|decl| decl.name)).chain(fields);
    names.map(|name| program[name].to_owned()).collect()
}

/// Hands out the names of one series, and passes over those that are kept.
struct Series<'a> {
    letters: &'static [&'static str],
    kept: &'a Kept,
    used: usize,
    given: FxHashMap<&'a str, Text>,
}

impl<'a> Series<'a> {
    fn new(letters: &'static [&'static str], kept: &'a Kept) -> Self {
        Self { letters, kept, used: 0, given: FxHashMap::default() }
    }

    fn next(&mut self, renamed: &mut Program) -> Text {
        let (round, letter) = (self.used / self.letters.len(), self.letters[self.used % self.letters.len()]);
        let name = if round == 0 { letter.to_owned() } else { format!("{letter}{round}") };
        self.used += 1;
        if self.kept.contains(&name) { self.next(renamed) } else { renamed.texts.add(&name) }
    }

    /// The new name of all that is called `old`.
    fn shared(&mut self, old: &'a str, renamed: &mut Program) -> Text {
        let new = match self.given.get(old) {
            Some(&new) => new,
            None if self.kept.contains(old) => renamed.texts.add(old),
            None => self.next(renamed),
        };
        self.given.insert(old, new);
        new
    }
}

/// Variables that shared a name still do.
fn rename_variables(program: &Program, renamed: &mut Program) {
    let (mut declared, mut counters) = (Vec::<VarId>::new(), Vec::new());
    for method in program.methods.values() {
        declared.extend(&program[method.params]);
        program.walk_block(method.body, &mut |stmt| match program[stmt] {
            Stmt::Local(var, _) => declared.push(var),
            Stmt::Loop(..) => {
                let tests = shape::stmts_in(program, stmt)
                    .into_iter()
                    .filter(|&inner| matches!(program[inner], Stmt::Loop(..) | Stmt::If(..)));
                let written = shape::written_in(program, stmt);
                let mut read = tests.flat_map(|test| shape::exprs_of(program, test));
                counters.extend(read.find_map(|expr| {
                    written.iter().find(|&&var| program[expr] == Expr::Var(var)).map(|&var| program.name(var))
                }));
            }
            _ => {}
        });
    }
    let none = Kept::new();
    let (mut of_counters, mut of_others) =
        (Series::new(&["i", "j", "k"], &none), Series::new(&["a", "b", "c", "d", "e"], &none));
    for var in declared {
        let series = if counters.contains(&program.name(var)) { &mut of_counters } else { &mut of_others };
        renamed[var].name = series.shared(program.name(var), renamed);
    }
}

/// Methods of instances that shared a name still do, since calls go by name. For that reason too, one that is named
/// like a builtin keeps its name.
fn rename_methods(program: &Program, renamed: &mut Program, kept: &Kept) {
    let mut series = Series::new(METHODS, kept);
    for (id, method) in program.methods.iter() {
        let name = &program[method.name];
        if program.entry == Some(id) || kept.contains(name) {
            continue;
        } else if !shape::has_receiver(program, id) {
            renamed[id].name = series.next(renamed);
        } else if method.kind == MethodKind::Named && Builtin::named(name).is_none() {
            renamed[id].name = series.shared(name, renamed);
        }
    }
    for expr in renamed.exprs.values_mut() {
        if let Expr::Method(name, _) = expr {
            *name = series.given.get(&program[*name]).copied().unwrap_or(*name);
        }
    }
}

fn rename_boxes_and_fields(program: &Program, renamed: &mut Program, kept: &Kept) {
    let (mut boxes, mut fields) = (Series::new(&["A", "B", "C"], kept), Series::new(&["x", "y", "z"], kept));
    for (id, decl) in program.boxes.iter() {
        renamed[id].name = boxes.shared(&program[decl.name], renamed);
        for (index, field) in program[decl.fields].iter().enumerate() {
            renamed.fields[decl.fields][index].name = fields.shared(&program[field.name], renamed);
        }
    }
    program.walk_exprs(&mut |expr| match program[expr] {
        Expr::Field(holder, name) => renamed[expr] = Expr::Field(holder, fields.shared(&program[name], renamed)),
        Expr::SetField(holder, name, value) => {
            renamed[expr] = Expr::SetField(holder, fields.shared(&program[name], renamed), value)
        }
        _ => {}
    });
}

/// The strings and annotations of a program. One may name a box or a field, as in `is("A")` or `getField("x")`.
fn mentioned(program: &Program) -> Vec<&str> {
    let fields = program.boxes.values().flat_map(|decl| &program[decl.fields]).map(|field| field.annotation);
    let methods = program.methods.values().map(|method| method.annotation);
    let mut texts: Vec<_> =
        program.vars.values().map(|var| var.annotation).chain(fields).chain(methods).flatten().collect();
    program.walk_exprs(&mut |expr| {
        if let Expr::Literal(Value::Str(text)) = program[expr] {
            texts.push(text);
        }
    });
    texts.into_iter().map(|text| &program[text]).collect()
}
