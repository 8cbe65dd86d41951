//! Cutting a message down to the part that is the same for every program.

const MAX_WORDS: usize = 14;
/// A variable's name comes after one of these.
const BEFORE_A_NAME: [&str; 6] = ["variable:", "variable", "Variable", "for", "predeclared", "carrier"];

/// The fixed beginning of a message, without the names, numbers and places that vary from program to program.
pub(super) fn gist(message: &str) -> String {
    let fixed = message.split(['(', '{', '\'', '"', '`', '\\']).next().unwrap_or_default();
    let mut words = Vec::new();
    for word in fixed.split_whitespace().filter(|word| is_fixed(word)).take(MAX_WORDS) {
        if word != "[loop_cond_item" {
            words.push(word);
        }
        if BEFORE_A_NAME.contains(&word) {
            break;
        }
    }
    words.join(" ").trim_end_matches([':', ',', '.']).to_owned()
}

fn is_fixed(word: &str) -> bool {
    let is_tag = ["[", "box=", "reason="].iter().any(|start| word.starts_with(start));
    is_tag || !word.contains(|c: char| c.is_ascii_digit() || "=%/".contains(c))
}

/// The rest of the line after a marker.
pub(super) fn line_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker).map(|(_, rest)| rest.lines().next().unwrap_or_default())
}
