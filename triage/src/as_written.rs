//! Findings of files that cannot be reduced: the reference does not evaluate them, or they fail only with imports.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_judge::{Failure, Judge};
use hakofuzz_lang::{Basis, Case};

use crate::effort::Effort;
use crate::evidence::Evidence;
use crate::explain::Explanation;
use crate::finding::{AsWritten, Exemplar, Finding};
use crate::repeats::Frequency;
use crate::signature::{Ground, HeldTo, OwnFile, Signature};

/// The finding, without running anything.
pub(crate) fn at_once(engine: &dyn Engine, case: &Case, failure: &Failure, flaky: bool) -> Finding {
    let evidence = if flaky { Evidence::of_flaky(engine, failure) } else { Evidence::undiagnosed(engine, failure) };
    let alone = evidence.defect.is_none().then(|| OwnFile {
        name: case.file.as_ref().and_then(|file| file.file_name()).map(|name| name.to_string_lossy().into_owned()),
        hash: xxhash_rust::xxh3::xxh3_64(case.source().as_bytes()),
        held_to: match case.basis {
            Basis::ExpectedFile => HeldTo::ExpectedFile,
            Basis::Base => HeldTo::Base,
            Basis::Reference | Basis::Nothing => HeldTo::Reference,
        },
    });
    let ground = Ground::File { alone, has_imports: case.home().is_some() };
    let signature = Signature { flaky, ..Signature::new(&evidence, ground) };
    let as_written = AsWritten {
        needs_imports: case.home().is_some(),
        expected: (case.basis != Basis::Nothing).then(|| case.output.clone()),
        explanation: None,
    };
    Finding { as_written: Some(as_written), ..Finding::new(signature, Exemplar::of(engine, case, failure), failure) }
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
