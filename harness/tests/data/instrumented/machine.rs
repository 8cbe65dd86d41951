pub fn divide(source: &str) -> usize {
    source.rfind('%').unwrap_or(0) + source.len()
}
