//! From a finding to a test that stays: a program in the corpus, and a script for the compiler's own smoke tests.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_engines::{Engine, Mode, smoke_script};
use hakofuzz_judge::{Judge, Verdict, Visibility};
use hakofuzz_lang::{Case, Incomparable};
use hakofuzz_triage::{TRIES_TO_CLEAR, as_tests, failing_test};

use crate::files::{Durability, write_atomically};
use crate::input::BadInput;
use crate::sources::{Admission, Resolver, Source};

/// A program that is fit to be a test.
#[derive(Debug)]
pub struct Test {
    case: Case,
    /// Whether it is not the program as it was given, and no compiler has been seen to fail it.
    pub is_untried: bool,
    /// Whether it is known that a plain run of it shows nothing wrong.
    pub is_hidden: bool,
}

fn read(path: &Path, resolver: &Resolver) -> Result<Case, BadInput> {
    let admission = Admission { allows_outside: true, ..Admission::EXTERNAL };
    let case = admission.admit(&Source::read(path, resolver)?)?;
    match case.incomparable() {
        Some(unfinished @ Incomparable::Unfinished(_)) => Err(BadInput::at(path, unfinished)),
        _ if case.home().is_none() => Ok(case),
        _ if case.is_evaluated() => Ok(case.flattened()),
        _ => Err(BadInput::at(path, "it has imports and cannot be evaluated; give its folder to --corpus")),
    }
}

impl Test {
    /// The program in a file with its imports in it, made to print its result and return 0 if it can be.
    pub fn of(path: &Path, resolver: &Resolver) -> Result<Self, BadInput> {
        let given = read(path, resolver)?;
        let case = as_tests(&given).into_iter().next().unwrap_or_else(|| given.clone());
        Ok(Self { is_untried: case.source() != given.source(), is_hidden: false, case })
    }

    /// The same in a form that one of the engines fails. It is an error if none fails the program.
    pub fn failing_on(engines: &[&dyn Engine], path: &Path, resolver: &Resolver) -> Result<Self> {
        let given = read(path, resolver)?;
        if given.program.outside_reach().is_some() {
            return Err(BadInput::at(
                path,
                "it may reach outside itself, and so is not run; promote it without a target",
            )
            .into());
        }
        for &engine in engines {
            let mut judge = Judge::new(engine)?;
            match judge.provoke(&given, TRIES_TO_CLEAR)?.verdict {
                Verdict::Failed(failure) => {
                    let case = failing_test(&mut judge, &given, &failure)?.unwrap_or(given);
                    let is_hidden =
                        judge.examine(&case)?.failure().is_some_and(|now| now.visibility != Visibility::InRun);
                    return Ok(Self { case, is_untried: false, is_hidden });
                }
                Verdict::Inconclusive(doubt) => anyhow::bail!("{}: inconclusive: {doubt}", path.display()),
                Verdict::Agreed { .. } | Verdict::Refused(_) => {}
            }
        }
        Err(BadInput::at(path, "the target does not fail it; name one that still has the bug").into())
    }

    /// Whether it returns 0 when it is compiled right.
    pub fn returns_zero(&self) -> bool {
        self.case.usage.returned && self.case.end == Ok(hakofuzz_core::Returned::Int(0))
    }

    /// Adds it to a corpus as `NAME.hako` with its right output as `NAME.expected`, and perhaps writes it as a smoke
    /// test for a mode. It overwrites nothing, and gives the path of the program.
    pub fn save(&self, corpus: &Path, name: &str, smoke: Option<(&Path, Mode)>) -> Result<PathBuf> {
        if name.is_empty() || name.contains('/') {
            return Err(BadInput(format!("{name:?} is not a file name")).into());
        }
        let [source, expected] = ["hako", "expected"].map(|extension| corpus.join(format!("{name}.{extension}")));
        if let Some(taken) = [&source, &expected].into_iter().find(|path| path.exists()) {
            return Err(BadInput::at(taken, "this file exists already; choose another name by --name").into());
        }
        if let Some((script, mode)) = smoke {
            self.save_script(script, mode)?;
        }
        fs::create_dir_all(corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
        write_atomically(&expected, &self.case.output, Durability::Synced)?;
        write_atomically(&source, &self.case.source(), Durability::Synced)?;
        Ok(source)
    }

    fn save_script(&self, path: &Path, mode: Mode) -> Result<()> {
        let (source, expected) = (self.case.source(), &self.case.output);
        let obstacles = [
            (path.exists(), "this file exists already"),
            (
                self.is_hidden,
                "a plain run of the program is right, so the script could not fail; only the gate checks its MIR",
            ),
            (!self.returns_zero(), "no form of the program that returns 0 shows the bug, so the script could not pass"),
            (source.contains('\0'), "a script cannot hold the program, which has a NUL character"),
        ];
        if let Some((_, cause)) = obstacles.into_iter().find(|&(applies, _)| applies) {
            return Err(BadInput::at(path, cause).into());
        }
        crate::files::check_writable_file(path)?;
        write_atomically(path, &smoke_script(&source, expected, mode), Durability::Synced)?;
        fs::set_permissions(path, Permissions::from_mode(0o755))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
