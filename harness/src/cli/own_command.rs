//! The command that this process was started with, changed a little, for the user to run next.

use std::path::Path;

/// The command as a shell takes it, without some options that have a value and some `switches`, and with `more` words
/// and a `flag` for a path.
pub fn with(options: &[&str], switches: &[&str], more: Vec<String>, flag: &str, value: &Path) -> String {
    let given = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut words = without(given, options, switches);
    // A path that starts with `-` would be taken for an option.
    let value = if value.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(value)
    } else {
        value.to_owned()
    };
    words.extend(more);
    words.extend([flag.to_owned(), value.display().to_string()]);
    shlex::try_join(words.iter().map(String::as_str)).expect("no argument of a process has a NUL")
}

fn without(mut given: impl Iterator<Item = String>, options: &[&str], switches: &[&str]) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = given.next() {
        let has_its_value = word.split_once('=').is_some_and(|(name, _)| options.contains(&name));
        if options.contains(&word.as_str()) {
            given.next();
        } else if !has_its_value && !switches.contains(&word.as_str()) {
            kept.push(word);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_option_goes_with_its_value_however_that_is_given() {
        let given = "gate --out a --json --base b --out=c --outer d".split(' ').map(str::to_owned);
        assert_eq!(super::without(given, &["--out"], &["--json"]).join(" "), "gate --base b --outer d");
    }
}
