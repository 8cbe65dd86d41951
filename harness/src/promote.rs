//! From a finding to a test that stays: a program in the corpus, and a script for the compiler's own smoke tests.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_engines::{Engine, Mode, smoke_script};
use hakofuzz_judge::{Judge, Verdict, Visibility};
use hakofuzz_lang::{Case, Incomparable};
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_triage::{TRIES_TO_CLEAR, as_tests, failing_test};

use crate::files::{Durability, check_writable_file, write_atomically};
use crate::input::BadInput;
use crate::results::{Earlier, FindingFile, FindingFolder, REDUCED, TEST};
use crate::sources::{Admission, Resolver, Source};

/// A program that is fit to be a test.
#[derive(Debug)]
pub struct Test {
    case: Case,
    /// The program as it was given, if the test is a rewrite of it that no compiler has been seen to fail.
    given: Option<Case>,
    /// Whether it is known that a plain run of it shows nothing wrong.
    shows_only_in_mir: bool,
    /// The mode in which it fails.
    pub mode: Mode,
    /// Whether it fails as an executable, and not on the VM.
    pub is_native: bool,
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
        let given = (case.source() != given.source()).then_some(given);
        Ok(Self { case, given, shows_only_in_mir: false, mode: Mode::Default, is_native: false })
    }

    /// The test of a finding. A run that writes `finding.json` has tried the forms of a test, and saved one if it fails.
    pub fn of_finding(folder: &FindingFolder, resolver: &Resolver) -> Result<Self, BadInput> {
        let FindingFolder { dir, finding, .. } = folder;
        let (shows_only_in_mir, mode) = (finding.is_hidden, finding.modes().next().unwrap_or_default());
        let is_native = finding.is_of_the_back_end();
        if !dir.join(FindingFile::NAME).exists() {
            return Ok(Self { shows_only_in_mir, mode, ..Self::of(&dir.join(REDUCED), resolver)? });
        }
        let name = if dir.join(TEST).is_file() { TEST } else { REDUCED };
        Ok(Self { case: read(&dir.join(name), resolver)?, given: None, shows_only_in_mir, mode, is_native })
    }

    /// The program in a form that one of the engines fails. It is an error if none fails it. A refusal counts only
    /// if that is what its `finding` is about.
    pub fn failing_on(
        engines: &[&dyn Engine],
        path: &Path,
        finding: Option<&Earlier>,
        resolver: &Resolver,
    ) -> Result<Self> {
        let given = read(path, resolver)?;
        if given.program.outside_reach().is_some() {
            let cause = "it may reach outside itself, and so is not run; promote it without a target";
            return Err(BadInput::at(path, cause).into());
        }
        let needs_the_back_end = finding.is_some_and(Earlier::is_of_the_back_end);
        for &engine in engines.iter().filter(|engine| engine.capabilities().is_native() || !needs_the_back_end) {
            let mut judge = Judge::new(engine)?;
            let failure = match judge.provoke(&given, TRIES_TO_CLEAR)?.verdict {
                Verdict::Failed(failure) => *failure,
                Verdict::Refused(reason) if finding.and_then(Earlier::oracle) == Some(Oracle::Refusal) => {
                    judge.new_refusal(&given, reason)?
                }
                Verdict::Inconclusive(doubt) => anyhow::bail!("{}: inconclusive: {doubt}", path.display()),
                Verdict::Agreed { .. } | Verdict::Refused(_) => continue,
            };
            let case = failing_test(&mut judge, &given, &failure)?.unwrap_or(given);
            let shows_only_in_mir =
                judge.examine(&case)?.failure().is_some_and(|now| now.visibility != Visibility::InRun);
            let mode = Mode::of(&engine.configuration()).unwrap_or_default();
            return Ok(Self { case, given: None, shows_only_in_mir, mode, is_native: failure.blame == Blame::Backend });
        }
        Err(BadInput::at(path, "the target does not fail it; name one that still has the bug").into())
    }

    /// Whether it is a rewrite that no compiler has been seen to fail.
    pub fn is_untried(&self) -> bool {
        self.given.is_some()
    }

    /// Whether it returns 0 when it is compiled right.
    pub fn returns_zero(&self) -> bool {
        self.case.usage.returned && self.case.end == Ok(hakofuzz_core::Returned::Int(0))
    }

    /// Adds it to a corpus as `NAME.hako` with its right output as `NAME.expected`, and perhaps writes it as a smoke
    /// test. An untried rewrite may have lost the bug, so the program as it was given then goes in as `NAME.given.hako`.
    /// It overwrites nothing, and gives the path of the test.
    pub fn save(&self, corpus: &Path, name: &str, smoke: Option<&Path>) -> Result<PathBuf> {
        if name.is_empty() || name.contains('/') {
            return Err(BadInput(format!("{name:?} is not a file name")).into());
        }
        let path = |extension| corpus.join(format!("{name}.{extension}"));
        let mut files = vec![(path("expected"), self.case.output.as_str().into()), (path("hako"), self.case.source())];
        files.extend(self.given.as_ref().map(|given| (path("given.hako"), given.source())));
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.exists()) {
            return Err(BadInput::at(taken, "this file exists already; choose another name by --name").into());
        }
        smoke.map_or(Ok(()), |script| self.check_script(script))?;
        fs::create_dir_all(corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
        files.iter().try_for_each(|(path, text)| write_atomically(path, text, Durability::Synced))?;
        if let Some(script) = smoke {
            let text = smoke_script(&self.case.source(), &self.case.output, self.mode);
            write_atomically(script, &text, Durability::Synced)?;
            fs::set_permissions(script, Permissions::from_mode(0o755))
                .with_context(|| format!("cannot write {}", script.display()))?;
        }
        Ok(path("hako"))
    }

    /// Fails unless a script of it would fail before the fix and pass after it, and can be written at `path`.
    fn check_script(&self, path: &Path) -> Result<(), BadInput> {
        let obstacles = [
            (path.exists(), "this file exists already"),
            (
                self.shows_only_in_mir,
                "a plain run of the program is right, so the script could not fail; only the gate checks its MIR",
            ),
            (self.is_native, "the script would run the program on the VM, and the bug is the back end's"),
            (self.is_untried(), "the program must be rewritten, which may hide its bug; name the unfixed --hakorune"),
            (!self.returns_zero(), "no form of the program that returns 0 is known to show the bug, as a script needs"),
            (self.case.source().contains('\0'), "a script cannot hold the program, which has a NUL character"),
        ];
        match obstacles.into_iter().find(|&(applies, _)| applies) {
            Some((_, cause)) => Err(BadInput::at(path, cause)),
            None => check_writable_file(path),
        }
    }
}
