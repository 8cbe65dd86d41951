//! Some methods of a library as a file of their own, with empty methods in place of those that they mention.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use hakofuzz_lang::{BoxForm, BoxId, MethodId, MethodKind};

use crate::Library;

/// How a method is written in an excerpt.
#[derive(Clone, PartialEq, Eq)]
enum Body {
    Empty,
    Own,
    Given(Vec<String>),
}

/// A file without a `Main`.
pub(crate) struct Excerpt<'l> {
    library: &'l Library,
    boxes: BTreeMap<BoxId, BTreeMap<MethodId, Body>>,
    will_run: bool,
}

impl<'l> Excerpt<'l> {
    pub fn to_run(library: &'l Library) -> Self {
        Self { library, boxes: BTreeMap::new(), will_run: true }
    }

    /// One that is only compiled. One initialiser is enough to give a box its `birth`, and the others cost time.
    pub fn to_compile(library: &'l Library) -> Self {
        Self { will_run: false, ..Self::to_run(library) }
    }

    /// Adds a method as it is.
    pub fn add(&mut self, method: MethodId) {
        if self.library.stubs.contains_key(&method) {
            return self.add_empty(method);
        }
        if std::mem::replace(self.body(method), Body::Own) == Body::Own {
            return;
        }
        let Library { program, references, .. } = self.library;
        let mentions = references.mentions(program, method);
        mentions.classes.into_iter().for_each(|class| self.add_box(class));
        // The compiler resolves some calls by the names of methods in any box, so those must be there too.
        let is_foreign = |other: &MethodId| program[*other].owner == self.library.outside_instance;
        let namesakes: BTreeSet<_> = mentions.namesakes.into_iter().filter(|other| !is_foreign(other)).collect();
        mentions.callees.union(&namesakes).for_each(|&other| self.add_empty(other));
    }

    /// Adds a method with these lines for its body.
    pub fn add_with_body(&mut self, method: MethodId, lines: Vec<String>) {
        *self.body(method) = Body::Given(lines);
    }

    /// Adds a box with its fields and their initialisers.
    pub fn add_box(&mut self, id: BoxId) {
        if self.boxes.contains_key(&id) {
            return;
        }
        self.boxes.insert(id, BTreeMap::new());
        let program = &self.library.program;
        program[program[id].fields].iter().filter_map(|field| field.initialiser).for_each(|method| self.add(method));
    }

    /// The whole file, with a `Main` that runs these lines.
    pub fn with_main(&self, lines: &[String]) -> String {
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        format!("{self}static box Main {{\n  main() {{\n{body}    return 0\n  }}\n}}\n")
    }

    fn add_empty(&mut self, method: MethodId) {
        self.body(method);
    }

    fn body(&mut self, method: MethodId) -> &mut Body {
        let owner = self.library.program[method].owner;
        self.add_box(owner);
        self.boxes.entry(owner).or_default().entry(method).or_insert(Body::Empty)
    }

    fn write_method(&self, f: &mut fmt::Formatter<'_>, id: MethodId, body: &Body) -> fmt::Result {
        let (program, method) = (&self.library.program, &self.library.program[id]);
        let params: Vec<_> = program[method.params].iter().map(|&param| program.name(param)).collect();
        let head = format!("{}({})", &program[method.name], params.join(", "));
        match body {
            _ if method.kind == MethodKind::Initialiser => Ok(()),
            Body::Own => write!(f, "{}", program.show_definition(id)),
            Body::Empty if method.kind == MethodKind::Birth => writeln!(f, "  {head} {{ }}"),
            // The compiler must not know the type of the result, which the real method need not share.
            Body::Empty => writeln!(f, "  {head} {{ return [].get(0) }}"),
            Body::Given(lines) => writeln!(f, "  {head} {{\n    {}\n  }}", lines.join("\n    ")),
        }
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = &self.library.program;
        let mut boxes: Vec<_> = self.boxes.iter().collect();
        boxes.sort_by_key(|(id, _)| self.library.former_mains.contains(id));
        for (&id, methods) in boxes {
            debug_assert_ne!(program[id].form, BoxForm::Script);
            let has_its_birth =
                methods.iter().any(|(&id, body)| program[id].kind == MethodKind::Birth && *body == Body::Own);
            write!(f, "{}", program.show_opening(id, if self.will_run || has_its_birth { usize::MAX } else { 1 }))?;
            methods.iter().try_for_each(|(&method, body)| self.write_method(f, method, body))?;
            f.write_str("}\n")?;
        }
        Ok(())
    }
}
