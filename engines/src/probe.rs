//! The trivial program that an external compiler must get right before it is tested.

use std::sync::LazyLock;

use hakofuzz_core::Limits;
use hakofuzz_lang::Case;

use crate::sandbox::{Finished, MemoryLimit};
use crate::{Halt, Unit};

const SOURCE: &str = "static box Main {\n  main() {\n    local a = 6\n    print(a * 7)\n    return 3\n  }\n}\n";
pub(crate) const OUTPUT: &str = "42\n";
pub(crate) const EXIT_CODE: u8 = 3;

/// The program, with time to spare for a cold start.
pub(crate) fn unit() -> Unit<'static> {
    static CASE: LazyLock<Case> =
        LazyLock::new(|| Case::parse(SOURCE.to_owned(), Limits::DEFAULT).expect("the probe is valid"));
    let unit = Unit::alone(&CASE);
    Unit { budget: unit.budget.patient(), ..unit }
}

/// The strictest kind of memory limit under which `run` gets the program right, and that run.
pub(crate) fn find_memory_limit(
    compiler: String,
    run: impl Fn(MemoryLimit) -> Result<Finished, Halt>,
    is_right: impl Fn(&Finished) -> bool,
) -> Result<(MemoryLimit, Finished), Halt> {
    let strict = run(MemoryLimit::AddressSpace)?;
    if is_right(&strict) {
        return Ok((MemoryLimit::AddressSpace, strict));
    }
    let lenient = run(MemoryLimit::Resident)?;
    if is_right(&lenient) {
        return Ok((MemoryLimit::Resident, lenient));
    }
    let short = |text: &str| text.trim().chars().take(300).collect::<String>();
    let reply = format!("{}; stdout {:?}; stderr {:?}", lenient.status, short(&lenient.stdout), short(&lenient.stderr));
    Err(Halt::Unfit { compiler, reply })
}
