pub fn lower(source: &str) -> usize {
    let first = source.find('%').unwrap_or(0);
    let count = source.matches('%').count();
    first + count
}
