//! Header directives: comments with which a file changes the compiler's environment.

use std::ops::Range;

/// Hakorune looks no further than this.
const HEADER_LINES: usize = 128;

/// The first directive that Hakorune would obey. It reads lines and not tokens, and the first line never ends the header.
pub(super) fn find(source: &str) -> Option<Range<usize>> {
    let mut start = 0;
    for (index, line) in source.split_inclusive('\n').take(HEADER_LINES).enumerate() {
        let text = line.trim();
        match text.strip_prefix("//") {
            Some(comment) if is_directive(comment.trim_start()) => {
                return Some(start + line.find('@')?..start + line.trim_end().len());
            }
            None if index > 0 && !text.is_empty() && !text.starts_with("#!") => break,
            _ => start += line.len(),
        }
    }
    None
}

fn is_directive(comment: &str) -> bool {
    match comment.strip_prefix("@env ") {
        Some(setting) => setting.contains('='),
        None => matches!(comment, "@plugin-builtins" | "@jit-debug" | "@jit-strict"),
    }
}
