//! One file with its imports, made ready for its methods to be called from a `main` of ours.

use std::ops::Range;

use hakofuzz_core::Value;
use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{BoxForm, BoxId, CallForm, Expr, MethodId, MethodKind, Outside, Program, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Skip;
use crate::datum::Datum;
use crate::kind::Kind;
use crate::references::References;

/// A method that the file itself declares.
#[derive(Debug, Clone)]
pub struct Subject {
    /// `Box.name/arity`.
    pub name: String,
    /// The line in which it starts.
    pub line: usize,
    /// Its bytes in the file.
    pub span: Range<usize>,
    /// Whether it has a loop or an `if`.
    pub has_control_flow: bool,
    /// Why it cannot be audited, if so.
    pub unsupported: Option<Skip>,
    pub(crate) id: MethodId,
    pub(crate) has_loop: bool,
}

/// A program in which nothing leaves the program, and no box is called `Main`.
///
/// Each call that left it, and each method that is not modelled, has become a *stub*: a method with no body, for whose
/// results an input has to provide.
pub struct Library {
    pub(crate) program: Program,
    pub(crate) references: References,
    /// For each stub, the callee as the source names it.
    pub(crate) stubs: FxHashMap<MethodId, String>,
    /// The box of instances that come from outside. It has a stub for each method that no other box has.
    pub(crate) outside_instance: BoxId,
    /// What a stub gives unless the input says otherwise, where its type is known. The others give null.
    pub(crate) usual_results: FxHashMap<MethodId, Datum>,
    /// The boxes that were `Main`, or held top-level statements. The compiler lowers those after all others.
    pub(crate) former_mains: Vec<BoxId>,
    subjects: Vec<Subject>,
}

impl Library {
    /// Takes over a program that was parsed with its imports.
    pub fn new(mut program: Program) -> Self {
        let subjects = subjects(&program);
        let outside_instance = add_box(&mut program, "OutsideInstance", BoxForm::Plain);
        let mut library = Self {
            program,
            references: References::default(),
            stubs: FxHashMap::default(),
            outside_instance,
            usual_results: FxHashMap::default(),
            former_mains: Vec::new(),
            subjects,
        };
        library.make_way_for_main();
        library.stub_unsupported_methods();
        library.stub_outside_calls();
        library.references = References::of(&library.program);
        library
    }

    /// The file's own methods, in source order.
    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    fn make_way_for_main(&mut self) {
        let program = &mut self.program;
        (program.entry, program.obstacle) = (None, None);
        let new_name = unused_name(program, "UserMain");
        for id in program.boxes.keys() {
            if program[id].form == BoxForm::Script {
                let name = unused_name(program, &format!("Script{}", id.as_u32()));
                (program[id].name, program[id].form) = (program.texts.add(&name), BoxForm::Static);
            } else if &program[program[id].name] == "Main" {
                program[id].name = program.texts.add(&new_name);
            } else {
                continue;
            }
            self.former_mains.push(id);
        }
    }

    fn stub_unsupported_methods(&mut self) {
        let program = &mut self.program;
        for id in program.methods.keys() {
            if program[id].verbatim.take().is_some() {
                self.stubs.insert(id, program.show_method(id).to_string());
                let kind = program[id].annotation.and_then(|name| Kind::named(program, &program[name]));
                if let Some(kind) = kind {
                    self.usual_results.insert(id, kind.plain_value(program));
                }
            }
        }
    }

    fn stub_outside_calls(&mut self) {
        let owner = add_box(&mut self.program, "Outside", BoxForm::Static);
        let program = &self.program;
        let instance_methods = program.methods.keys().filter(|&id| has_receiver(program, id));
        let mut known: FxHashSet<_> = instance_methods.map(|id| program[program[id].name].to_owned()).collect();
        known.extend(["is".to_owned(), "as".to_owned()]);
        let mut stubs = FxHashMap::default();
        let mut calls = Vec::new();
        program.walk_exprs(&mut |expr| {
            if matches!(program[expr], Expr::Outside(..) | Expr::Method(..)) {
                calls.push(expr);
            }
        });
        for call in calls {
            match self.program[call] {
                Expr::Outside(outside, callee, args)
                    if (&self.program[callee], args.len()) != ("env.console.log", 1) =>
                {
                    let callee =
                        format!("{}{}", if outside == Outside::New { "new " } else { "" }, &self.program[callee]);
                    let stub = *stubs.entry((callee.clone(), args.len())).or_insert_with(|| {
                        let words: Vec<_> = callee.split(|c: char| !c.is_alphanumeric()).collect();
                        self.add_stub(owner, &format!("{}{}", words.join("_"), args.len()), args.len(), callee)
                    });
                    if outside == Outside::New {
                        self.usual_results
                            .insert(stub, Kind::Instance(self.outside_instance).plain_value(&self.program));
                    }
                    self.program[call] = Expr::Call(stub, args, CallForm::Qualified);
                }
                Expr::Method(name, args) if known.insert(self.program[name].to_owned()) => {
                    let name = self.program[name].to_owned();
                    self.add_stub(self.outside_instance, &name, args.len() - 1, format!(".{name}"));
                }
                _ => {}
            }
        }
    }

    fn add_stub(&mut self, owner: BoxId, name: &str, arity: usize, callee: String) -> MethodId {
        let program = &mut self.program;
        let stub = program.add_method(owner, name);
        let params: Vec<_> = (0..arity)
            .map(|index| {
                let name = program.texts.add(&format!("a{index}"));
                program.add_var(stub, name)
            })
            .collect();
        program[stub].params = program.var_lists.add(params);
        self.stubs.insert(stub, callee);
        stub
    }
}

fn subjects(program: &Program) -> Vec<Subject> {
    let own = program.methods.iter().filter(|(_, method)| method.span.file() == 0);
    let mut own: Vec<_> = own.filter(|(_, method)| method.kind != MethodKind::Initialiser).collect();
    own.sort_by_key(|(_, method)| method.span);
    let (mut line, mut counted) = (1, 0);
    let subjects = own.into_iter().map(|(id, method)| {
        let span = method.span.range();
        line += program.files[0].text[counted..span.start].matches('\n').count();
        counted = span.start;
        let decl = &program[method.owner];
        let owner = if decl.form == BoxForm::Script { "Main" } else { &program[decl.name] };
        let has_loop = program.any_stmt(method.body, |stmt| matches!(stmt, Stmt::Loop(..)));
        Subject {
            name: format!("{owner}.{}/{}", &program[method.name], method.params.len()),
            line,
            span,
            has_control_flow: has_loop || program.any_stmt(method.body, |stmt| matches!(stmt, Stmt::If(..))),
            unsupported: method.verbatim.map(|text| Skip::Unsupported(program[text].cause.construct.reason())),
            id,
            has_loop,
        }
    });
    subjects.collect()
}

fn add_box(program: &mut Program, name: &str, form: BoxForm) -> BoxId {
    program.add_box(&unused_name(program, name), form)
}

fn unused_name(program: &Program, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    while program.boxes.values().any(|decl| program[decl.name] == name) {
        name.push('_');
    }
    name
}

/// The string literals of a method, in source order.
pub(crate) fn strings_in(program: &Program, method: MethodId) -> Vec<&str> {
    let mut strings = Vec::new();
    program.walk_exprs_in(program[method].body, &mut |expr| {
        if let Expr::Literal(Value::Str(text)) = program[expr] {
            strings.push(&program[text]);
        }
    });
    strings
}
