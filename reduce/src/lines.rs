//! Reduces a program as text, for a failure that printing it again would cure.

use hakofuzz_lang::Case;

/// Removes runs of lines, from half of them down to single ones, for as long as `holds` is true of a sound program.
pub fn without_lines<E>(case: &Case, mut holds: impl FnMut(&Case) -> Result<bool, E>) -> Result<Case, E> {
    let mut best = case.clone();
    let mut length = best.source().lines().count().div_ceil(2);
    while length > 0 {
        let (mut end, before) = (best.source().lines().count(), best.source().len());
        while end > 0 {
            let (source, start) = (best.source(), end.saturating_sub(length));
            let lines = source.split_inclusive('\n').enumerate();
            let text = lines.filter(|(number, _)| !(start..end).contains(number)).map(|(_, line)| line).collect();
            if let Ok(candidate) = Case::parse(text, case.nearby_limits())
                && candidate.is_sound()
                && holds(&candidate)?
            {
                best = candidate;
            }
            // A block goes only as a whole, so short runs are tried at every line.
            end = if length > 8 { start } else { (end - 1).min(best.source().lines().count()) };
        }
        length = match length {
            1 if best.source().len() < before => 1,
            ..=8 => length - 1,
            _ => length / 2,
        };
    }
    Ok(best)
}

#[cfg(test)]
mod tests {

    use hakofuzz_core::Limits;

    use super::*;

    #[test]
    fn lines_and_whole_blocks_go_and_the_rest_stays_as_it_is_written() {
        let prints: String = (0..40).map(|number| format!("  print({number})\n")).collect();
        let text = format!("{prints}  local a = 2\n  if a > 0 {{\n    print(a)\n  }}\n  print(1+a  *3)\n{prints}");
        let case = Case::parse(text, Limits::DEFAULT).unwrap();
        let reduced = without_lines(&case, |it| Ok::<_, !>(it.source().contains("1+a  *3"))).unwrap();
        assert_eq!(reduced.source(), "  local a = 2\n  print(1+a  *3)\n");
    }
}
