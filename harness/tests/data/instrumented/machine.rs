pub fn divide(source: &str) -> usize {
    let last = source.rfind('%').unwrap_or(0);
    let rest = source.len() - last;
    last + rest
}
