//! Programs of several files, and what counts as reaching outside a program.

use std::path::Path;

use hakofuzz_core::Limits;
use hakofuzz_lang::{Evaluator, ImportTarget, Importer, Program, SourceFile, parse, parse_with_imports};

/// Files by name. The first is the one that is asked for.
struct Folder<'a>(&'a [(&'a str, &'a str)]);

impl Importer for Folder<'_> {
    fn import(&mut self, _: &Path, target: ImportTarget<'_>) -> Result<SourceFile, String> {
        let (ImportTarget::Name(name) | ImportTarget::Path(name)) = target;
        let (path, text) = self.0.iter().find(|(path, _)| *path == name).ok_or(format!("no `{name}`"))?;
        Ok(SourceFile { path: path.into(), text: (*text).to_owned() })
    }
}

fn load(files: &[(&str, &str)]) -> Program {
    let mut folder = Folder(files);
    let first = folder.import(Path::new(""), ImportTarget::Name(files[0].0)).unwrap();
    parse_with_imports(&first, &mut folder).unwrap()
}

fn output(program: &Program) -> String {
    Evaluator::default().run(program, &[], Limits::DEFAULT, &mut ()).output.replace('\n', " ")
}

fn problems(program: &Program) -> Vec<String> {
    let show = |cause| program.explain(cause).to_string();
    program.unsupported().map(|(_, cause)| format!("{} {}", program.show_place(cause.span), show(cause))).collect()
}

#[test]
fn imports_become_one_program_that_prints_as_one_file() {
    let program = load(&[
        (
            "main",
            "using lib.text-tools as T;\nusing \"two\" as B # one of two\n  print(T.shout(B.f())) print(new P().x)",
        ),
        ("lib.text-tools", "using main\nusing two as A\nstatic box Text { shout(s) { return s + A.f() } }"),
        (
            "two",
            "using lib.text-tools as T\nstatic box A { f() { return '!' } odd() { return fn() { T.shout(1) } } }\n\
                 static box B { f() { return 'b' } } box P { x = 7 }",
        ),
    ]);
    assert_eq!((output(&program).as_str(), program.files.len(), program.outside_reach()), ("b! 7 ", 3, None));
    let flat = program.to_string();
    assert!(!flat.contains("using") && flat.contains("fn() { Text.shout(1) }"), "{flat}");
    assert_eq!(output(&parse(&flat).unwrap()), "b! 7 ");
}

#[test]
fn a_bad_import_costs_only_what_needs_it() {
    let program = load(&[
        ("main", "using gone as G\nusing broken as B\nusing flawed as F\n  print(F.good()) print(B.f())"),
        ("broken", "static box B {\n  f() { 'open }"),
        ("flawed", "static box F {\n  good() { return 1 }\n  typo() { return y }\n  bad() { local guard = 0 }\n}"),
    ]);
    assert_eq!(output(&program), "1 ");
    let unresolved = "outside the supported subset: a `using` that cannot be resolved";
    assert_eq!(
        problems(&program),
        [
            format!("main:1:1 {unresolved}: no `gone`"),
            format!("main:2:1 {unresolved}: broken:2:9: syntax error: this string is never closed"),
            "flawed:3:19 name error: `y` is not declared here".to_owned(),
            "flawed:4:17 syntax error: expected a name, found `guard`".to_owned(),
        ]
    );
    let (_, typo) = program.unsupported().nth(2).unwrap();
    assert!(program.explain(typo).render("main", "").contains("flawed:3:19"));
}

#[test]
fn a_mistake_in_the_file_itself_keeps_it_from_running() {
    for members in ["f() { return y }", "f() { print(1 +) }", "record() { }", "f(from) { }", "type: Kind"] {
        let program = load(&[("main", &format!("static box Main {{ {members} main() {{ print(1) }} }}"))]);
        assert!(program.obstacle.is_some_and(|obstacle| obstacle.construct.is_mistake()), "{members}");
        assert_eq!(output(&program), "", "{members}");
    }
}

#[test]
fn only_what_is_known_to_be_harmless_stays_inside() {
    let reach = |body: &str| {
        let program =
            parse(&format!("box Own {{ }} enum E {{ A }} static box Main {{ main() {{\n {body}\n }} }}")).unwrap();
        program.outside_reach().map(|span| program.text_at(span).to_owned())
    };
    for body in
        ["new Own() new MapBox()", "env.get('A') min(1, 2)", "local task = 'a' task.length()", "E::A", "'FileBox'"]
    {
        assert_eq!(reach(body), None, "{body}");
    }
    let table = [
        ("new FileBox()", "FileBox"),
        ("local f = fn() { new SocketBox() }", "SocketBox"),
        ("env.file.read('a')", "env"),
        ("local hostbridge = 1 local f = fn() { hostbridge.call(1) }", "hostbridge"),
        ("externcall \"f\"(1)", "externcall"),
        ("Process.run('ls')", "Process"),
        ("local f = fn() { remove_file('a') }", "remove_file"),
        ("using other", "using other"),
    ];
    for (body, token) in table {
        assert_eq!(reach(body).as_deref(), Some(token), "{body}");
    }
    assert_eq!(reach("/*\n  using other\n*/").as_deref(), Some("using"));
    for namesake in
        ["type SocketBox = i64", "enum SocketBox { A }", "interface box SocketBox { f() }", "using lib as SocketBox"]
    {
        let main = format!("{namesake}\nstatic box Main {{ main() {{ new SocketBox() }} }}");
        assert!(load(&[("main", &main), ("lib", "static box Lib { }")]).outside_reach().is_some(), "{namesake}");
    }
}

#[test]
fn files_are_joined_depth_first_in_the_order_of_their_imports() {
    let files = [
        ("main", "using a\nusing b\nprint(4)"),
        ("a", "using c\nprint(2)"),
        ("b", "using a\nprint(3)"),
        ("c", "print(1)"),
    ];
    assert_eq!(output(&load(&files)), "1 2 3 4 ");
}

#[test]
fn a_variable_named_like_an_alias_is_not_supported() {
    let program = load(&[("main", "using lib as a\nlocal a = 'xy' print(a.length())"), ("lib", "static box L { }")]);
    assert!(problems(&program)[0].contains("a variable named like a box"));
}

#[test]
fn a_box_hides_an_imported_one_of_its_name() {
    let program = load(&[
        ("main", "using other\nbox P { x = 1 } static box Main { main() { print(new P().x) } }"),
        ("other", "box P { x = 2 } static box Main { main() { print(3) } }"),
    ]);
    assert_eq!((output(&program).as_str(), problems(&program)), ("1 ", vec![]));
    assert_eq!(output(&parse(&program.to_string()).unwrap()), "1 ");
}
