//! How files were judged that the reference cannot evaluate.

use serde::{Deserialize, Serialize};

/// What such a file was held to. Its MIR met the SSA oracle in each case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum JudgedBy {
    /// Its `.expected` file.
    #[strum(to_string = "compared with their `.expected` files")]
    ExpectedFile,
    /// The output and exit code of BASE.
    #[strum(to_string = "compared with BASE's output and exit code")]
    Base,
    /// No output, since BASE's differs from run to run.
    #[strum(to_string = "allowed any output, since BASE's differs from run to run")]
    VaryingBase,
    /// No output, since BASE refuses the file or stops with an error.
    #[strum(to_string = "allowed any output, since BASE does not run them to their end")]
    FailingBase,
}
