pub fn lower(source: &str) -> usize {
    let prints = source.matches("print").count();
    let lines = source.lines().filter(|line| !line.is_empty()).count();
    prints + lines
}
