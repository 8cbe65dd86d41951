pub fn lower(source: &str) -> usize {
    source.find('%').unwrap_or(0) + source.len()
}
