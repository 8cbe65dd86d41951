//! Program text and compiler output, made safe to show.

/// Whether a character can steer a terminal, reorder a line or break an XML file.
fn is_hidden(c: char) -> bool {
    let is_bidirectional = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || is_bidirectional || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// A text with its control characters written out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// The same for a terminal or a CI log, where a line that starts with `::`, or holds `##[`, is a command.
pub fn for_log(text: &str) -> String {
    let text = printable(text).replace("##[", "##\\[");
    let lines = text.split_inclusive('\n');
    lines
        .map(|line| if line.trim_start().starts_with("::") { line.replacen("::", ":\\:", 1) } else { line.to_owned() })
        .collect()
}

/// JSON with the same meaning, in which no string can be taken for a command or steer a terminal.
pub fn json_for_log(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    for c in json.replace("##[", "##\\u005b").chars() {
        if is_hidden(c) { shown += &format!("\\u{:04x}", u32::from(c)) } else { shown.push(c) }
    }
    shown
}

/// A number with the words for one thing or for several.
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, one: &str, several: &str) -> String {
    format!("{count} {}", if count == N::from(1) { one } else { several })
}

/// A few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 20;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Some items with commas between them, or `none`.
pub fn listed(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}
