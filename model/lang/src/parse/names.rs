//! What the names outside any method mean: boxes, methods, aliases, and those that Hakorune has for itself.

use rustc_hash::FxHashMap;

use crate::{BoxId, Construct, MethodId};

/// A method, as a call sees it.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub method: MethodId,
    pub arity: usize,
}

/// The declarations of all files. Hakorune joins the files as text, so they share one name space.
#[derive(Default)]
pub(super) struct Names<'s> {
    /// The last box of each name.
    pub boxes: FxHashMap<&'s str, BoxId>,
    /// The file of that box.
    pub files_of_boxes: FxHashMap<&'s str, usize>,
    /// By box and name.
    pub methods: FxHashMap<(&'s str, &'s str), Signature>,
    /// The methods of static boxes by name and arity, or `None` where several fit.
    pub bare_methods: FxHashMap<(&'s str, usize), Option<MethodId>>,
    /// What declarations that are not modelled have named.
    pub foreign: FxHashMap<&'s str, Construct>,
    /// The static boxes of each file.
    pub exports: FxHashMap<usize, Vec<&'s str>>,
    /// By file and alias, the box that is meant, or none if the import is not resolved.
    pub aliases: FxHashMap<(usize, &'s str), Option<&'s str>>,
    /// The same for a file that has no such `using` line of its own.
    pub shared_aliases: FxHashMap<&'s str, &'s str>,
}

impl<'s> Names<'s> {
    /// Binds an alias to the only static box of the imported file, or else to the one of that name.
    pub fn bind_alias(&mut self, file: usize, alias: &'s str, imported: Option<usize>) {
        let meant = match imported.and_then(|imported| self.exports.get(&imported)).map(Vec::as_slice) {
            Some(&[only]) => Some(only),
            Some(several) => several.contains(&alias).then_some(alias),
            None => None,
        };
        self.aliases.insert((file, alias), meant);
        self.shared_aliases.extend(meant.map(|meant| (alias, meant)));
    }

    /// The name of the box that `name.f()` means in a file.
    pub fn box_called(&self, file: usize, name: &'s str) -> &'s str {
        match self.aliases.get(&(file, name)) {
            Some(&Some(meant)) => meant,
            _ if self.boxes.contains_key(name) => name,
            _ => self.shared_aliases.get(name).copied().unwrap_or(name),
        }
    }

    /// Whether an undeclared name is taken for a box of another file. Without an alias, only its spelling tells.
    pub fn may_be_box(&self, file: usize, name: &str) -> bool {
        self.aliases.contains_key(&(file, name)) || name == "main" || is_capitalised(name)
    }
}

pub(super) fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Functions that a bare call means, whatever methods there are.
pub(super) fn is_builtin_function(name: &str) -> bool {
    matches!(name, "error" | "panic" | "exit" | "now" | "str" | "isType" | "asType" | "externcall")
        || matches!(name, "sin" | "cos" | "abs" | "min" | "max" | "sqrt" | "pow" | "floor" | "ceil")
        || matches!(name, "gc_collect" | "gc_stats")
}

/// Name spaces of the host that win over a box of the same name.
pub(super) fn is_reserved_host_box(name: &str) -> bool {
    matches!(name, "env" | "nyash" | "system" | "hostbridge" | "__mir__" | "__repl")
}

/// Name spaces that the host provides, on some back end.
pub(super) fn is_host_box(name: &str) -> bool {
    is_reserved_host_box(name) || matches!(name, "console" | "canvas" | "gc" | "task")
}

/// Whether a box of this name can take over an operator, by its method `apply`.
pub(super) fn is_operator_box(name: &str) -> bool {
    matches!(name, "AddOperator" | "CompareOperator" | "StringifyOperator")
}

/// Whether Hakorune gives a box of this name a meaning of its own: a host, core or operator box, or `main` for `Main`.
pub(super) fn is_reserved_box(name: &str) -> bool {
    const CORE: [&str; 12] =
        ["Map", "Array", "String", "Integer", "Bool", "Float", "Null", "Void", "Unknown", "File", "Console", "Path"];
    name == "main"
        || is_operator_box(name)
        || is_reserved_host_box(name)
        || name.strip_suffix("Box").is_some_and(|stem| CORE.contains(&stem))
}
