//! Whether a program could touch anything outside itself.
//!
//! This goes by tokens, so that it sees into what is not modelled. A name passes only if it is known to be harmless.

use hakofuzz_core::CoreBox;
use rustc_hash::FxHashSet;

use super::names::{Names, is_builtin_function, is_capitalised, is_host_box, is_reserved_box, is_reserved_host_box};
use super::token::{Kind, Token};
use crate::Span;

/// The first token that could lead to files, the network, processes or plugins.
pub(super) fn first_outside<'s>(tokens: &[Token<'s>], names: &Names<'s>) -> Option<Span> {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let before = |index: usize| index.checked_sub(1).map_or("", text);
    // Variables, parameters, methods and variants: the names that stand somewhere without being used.
    let bound: FxHashSet<_> = (0..tokens.len())
        .filter(|&at| tokens[at].kind == Kind::Name && before(at) != ".")
        .filter(|&at| before(at) == "local" || matches!(text(at + 1), "," | ")" | "=" | ":"))
        .map(text)
        .chain(names.methods.keys().map(|&(_, method)| method))
        .collect();
    let is_declared_box =
        |name| names.boxes.contains_key(name) && !is_reserved_box(name) && !names.foreign.contains_key(name);
    let is_own_box = |token: Token<'s>| {
        let name = names.box_called(token.span.file(), token.text);
        is_declared_box(name) || names.foreign.contains_key(name)
    };
    let is_harmless = |at: usize| {
        let token = tokens[at];
        match (before(at), token.text, text(at + 1)) {
            (_, "import", _) => false,
            _ if token.kind != Kind::Name => true,
            ("." | "?." | "::", ..) => true,
            // An alias, an enum or a type of that name does not keep Hakorune from making a box of its own.
            ("new" | "from", name, _) => is_declared_box(name) || is_value_box(name),
            (_, "externcall" | "include", _) => false,
            (_, "env", ".") => matches!(text(at + 2), "get" | "console"),
            (_, name, "." | "?.") if is_reserved_host_box(name) => false,
            (_, name, "." | "?." | "::") if is_capitalised(name) || is_host_box(name) => {
                is_own_box(token) || bound.contains(name) || matches!(name, "Option" | "Result" | "console")
            }
            // A capital starts a variant, which is no function.
            (_, name, "(") => {
                bound.contains(name) || is_builtin_function(name) || is_capitalised(name) || is_own_box(token)
            }
            _ => true,
        }
    };
    (0..tokens.len()).find(|&at| !is_harmless(at)).map(|at| tokens[at].span)
}

/// Boxes of Hakorune's own that only hold or print a value.
fn is_value_box(name: &str) -> bool {
    CoreBox::named(name).is_some() || matches!(name, "FloatBox" | "NullBox" | "VoidBox" | "MathBox" | "ConsoleBox")
}
