//! Findings of files that cannot be reduced: the reference does not evaluate them, or they fail only with imports.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_judge::{Failure, Judge};
use hakofuzz_lang::{Basis, Case};

use crate::effort::Effort;
use crate::evidence::Evidence;
use crate::explain::Explanation;
use crate::finding::{AsWritten, Exemplar, Finding};
use crate::repeats::Frequency;
use crate::signature::Signature;

/// The finding, without running anything. Nothing says which wrong outputs share a cause, so each file has its own.
pub(crate) fn at_once(engine: &dyn Engine, case: &Case, failure: &Failure, flaky: bool) -> Finding {
    let evidence = if flaky { Evidence::of_flaky(engine, failure) } else { Evidence::undiagnosed(engine, failure) };
    let mut signature = Signature { flaky, ..Signature::by_symptom(&evidence) };
    if let (None, Some(name)) = (&evidence.defect, case.file.as_ref().and_then(|file| file.file_name())) {
        signature.what = match case.basis {
            Basis::ExpectedFile => format!("`{}` does not run as its `.expected` file says", name.display()),
            Basis::Base => format!("`{}` does not run as it does in BASE", name.display()),
            Basis::Reference | Basis::Nothing => format!("{} in `{}`", signature.what, name.display()),
        };
        signature.file_hash = Some(xxhash_rust::xxh3::xxh3_64(case.source().as_bytes()));
    }
    if case.home().is_some() {
        signature.needs.push("imports".to_owned());
    }
    let as_written = AsWritten {
        needs_imports: case.home().is_some(),
        expected: (case.basis != Basis::Nothing).then(|| case.output.clone()),
        explanation: None,
    };
    Finding { as_written: Some(as_written), ..Finding::new(signature, Exemplar::of(engine, case, failure)) }
}

/// The finding with its account, which cannot be worked out later from the text alone.
pub(crate) fn explained(judge: &mut Judge, case: &Case, failure: &Failure, effort: Effort) -> Result<Finding, Halt> {
    let is_flaky = Frequency::of(judge, case, failure, effort.repeats)? != Frequency::Always;
    let mut finding = at_once(judge.engine(), case, failure, is_flaky);
    if let Some(as_written) = &mut finding.as_written {
        as_written.explanation = Explanation::of(judge, case, &finding.signature, Effort { repeats: 0, ..effort })?;
    }
    Ok(finding)
}
