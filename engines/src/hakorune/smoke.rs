//! A script for the smoke tests of a Hakorune checkout, which pass by exiting with 0.

use super::invoke::{LOAD_MIR, MIR_FILE, NO_OPTIMIZE, NO_PLUGINS};
use super::mode::Mode;
use super::{binary::MirFlag, home};

/// A text as one word of a shell.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A script that passes if a program prints `expected` and returns 0. It works anywhere below the root of a checkout.
///
/// It uses neither the suite's library nor its environment, whose switches send loops down other routes.
pub fn smoke_script(source: &str, expected: &str, mode: Mode) -> String {
    let variables: Vec<_> =
        [NO_PLUGINS].iter().chain(mode.env()).map(|(name, value)| format!("{name}={value}")).collect();
    let (variables, root, write): (_, _, &str) = (variables.join(" "), home::ROOT, MirFlag::Verified.into());
    let run = match mode {
        Mode::NoOptimize => format!("compiler {NO_OPTIMIZE} test.hako"),
        Mode::RoundTrip => format!("compiler {write} {MIR_FILE} test.hako >&2 && compiler {LOAD_MIR} {MIR_FILE}"),
        _ => "compiler test.hako".to_owned(),
    };
    let (source, expected) = (quoted(source), quoted(expected));
    format!(
        r#"#!/bin/bash
# Passes if the program below prints what it should and returns 0, in {mode} mode. Written by `hakofuzz promote`.
set -u

checkout=$(cd "$(dirname "$0")" && pwd)
until [ -d "$checkout/tools/smokes" ] || [ "$checkout" = / ]; do checkout=$(dirname "$checkout"); done
binary=$(command -v "${{HAKO_BIN:-${{NYASH_BIN:-$checkout/target/release/hakorune}}}}") || {{
  echo "There is no Hakorune binary: build one, or set HAKO_BIN." >&2
  exit 2
}}
[[ $binary = /* ]] || binary=$PWD/$binary
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT && cd "$work" || exit 2

printf %s {source} > test.hako
printf %s {expected} > expected

compiler() {{
  timeout "${{RUN_TIMEOUT_SECS:-10}}" env -i PATH="$PATH" {root}="$work" {variables} "$binary" "$@"
}}
{run} > actual
code=$?
if diff -u expected actual && [ $code = 0 ]; then
  echo "[PASS] $(basename "$0")"
else
  echo "[FAIL] $(basename "$0"): exit code $code"
  exit 1
fi
"#
    )
}
