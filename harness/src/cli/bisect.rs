//! `hakofuzz gate --bisect`: a gate of one program, whose BASE is right.

use std::path::Path;

use anyhow::Result;
use hakofuzz::campaign::standard;
use hakofuzz::input::BadInput;
use hakofuzz::sources::Admission;
use hakofuzz_engines::Halt;
use hakofuzz_judge::{Comparison, Subject, Verdict};
use hakofuzz_oracles::gate::{Ruling, Standing, Waivers};
use hakofuzz_triage::TRIES_TO_CLEAR;

use super::console::{Exit, print_text, say};
use super::options::FileOptions;
use super::targets::TargetOptions;

/// The exit code for `git bisect run`. A mistake that every commit would meet stops it.
pub fn judge(file: &Path, files: &FileOptions, options: &TargetOptions, refusal_is_bad: bool) -> Exit {
    worst_comparison(file, files, options, refusal_is_bad).and_then(announce).unwrap_or_else(|error| {
        say(format_args!("cannot judge: {error:#}"));
        let is_interrupted = matches!(error.downcast_ref(), Some(Halt::Interrupted));
        if error.is::<BadInput>() || is_interrupted { Exit::Abort } else { Exit::Skip }
    })
}

fn worst_comparison(
    file: &Path,
    files: &FileOptions,
    options: &TargetOptions,
    refusal_is_bad: bool,
) -> Result<Comparison> {
    if !options.names_a_target() {
        return Err(BadInput("--bisect needs the compiler to judge: give --hakorune or --target".to_owned()).into());
    }
    let admission = Admission { allows_outside: files.allow_outside, ..Admission::EXTERNAL };
    let case = admission.admit(&files.root.read(file)?).map_err(BadInput::from)?;
    if let Some(reason) = case.incomparable() {
        return Err(BadInput::at(file, reason).into());
    }
    let targets = options.start()?;
    let waivers = Waivers { refusals: !refusal_is_bad, ..targets.waivers };
    let mut comparisons = Vec::new();
    for engine in targets.engines() {
        let mut subject = Subject { waivers, ..Subject::new(engine)? };
        let head = subject.head.provoke(&case, TRIES_TO_CLEAR)?;
        comparisons.push(subject.compare(&case, standard(Standing::Right, engine), head)?);
    }
    Ok(comparisons.into_iter().max_by_key(|comparison| comparison.ruling).expect("there is an engine"))
}

fn announce(Comparison { ruling, head, .. }: Comparison) -> Result<Exit> {
    let words = match (&head.verdict, ruling, head.doubt()) {
        (Verdict::Refused(reason), ..) => format!("refused: {reason}"),
        (Verdict::Failed(failure), Ruling::Red, _) => format!("wrong: {}", failure.lead),
        (_, Ruling::Pass, None) => "right".to_owned(),
        (_, Ruling::Pass, Some(doubt)) => format!("right, on its output alone: {doubt}"),
        (.., Some(doubt)) => format!("inconclusive: {doubt}"),
        (.., None) => "inconclusive: it fails only now and then".to_owned(),
    };
    print_text(words + "\n")?;
    Ok(match ruling {
        Ruling::Pass | Ruling::Fixed | Ruling::Accepted => Exit::Clean,
        Ruling::Red => Exit::Findings,
        Ruling::Note | Ruling::Undecided(_) => Exit::Skip,
    })
}
