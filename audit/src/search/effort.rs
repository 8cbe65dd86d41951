//! How long a search goes on.

use crate::Subject;

/// The bounds of one method's search.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many runs in a row may reach no new branch.
    pub patience: usize,
    /// How many runs a method gets although all its branches have been reached.
    pub least_runs: usize,
    /// How many expressions one phase of the search may evaluate.
    pub work: u64,
    /// How many inputs are kept that took no new path.
    pub plain_samples: usize,
    /// Whether a second phase makes up the results of callees, for the branches that are left.
    pub makes_up_results: bool,
}

impl Effort {
    /// For a [`Demo`](crate::Demo), which needs only a few inputs and can do without the rare branches.
    pub const FOR_A_DEMO: Self =
        Self { patience: 100, least_runs: 24, work: 100_000, plain_samples: 4, makes_up_results: false };

    /// For an audit. A method with a loop gets more, since the bugs of loops need certain paths.
    pub fn to_audit(subject: &Subject) -> Self {
        let usual =
            Self { patience: 1_200, least_runs: 24, work: 8_000_000, plain_samples: 16, makes_up_results: true };
        if subject.has_loop { Self { patience: 2_500, least_runs: 800, plain_samples: 200, ..usual } } else { usual }
    }
}
