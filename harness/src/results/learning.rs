//! What a series of blocks has learnt of a compiler. It is stored so that a resumed run goes on as an unbroken one would.

use std::collections::VecDeque;
use std::sync::Arc;

use hakofuzz_generate::{Feedback, Ingredients, Yield};
use hakofuzz_triage::{Discovery, KnownBugs};
use serde::{Deserialize, Serialize};

use super::reach::Sites;

/// What one block has to teach, in the order of its programs.
#[derive(Debug, Default)]
pub(crate) struct Lessons {
    pub yields: Vec<(Ingredients, Yield)>,
    pub discoveries: Vec<Discovery>,
    /// The programs that showed a bug which the block did not know.
    pub finders: Vec<String>,
    /// The programs that ran sites of the compiler which the block did not know to be reached, with those sites.
    pub pioneers: Vec<(String, Vec<usize>)>,
}

/// What some blocks have taught.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Knowledge {
    pub bugs: KnownBugs,
    pub feedback: Feedback,
    pub reached: Sites,
}

/// The knowledge of the settled blocks, and what later blocks will start from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Learning {
    latest: Knowledge,
    /// The knowledge at the start of the last two generations, each with its turn.
    earlier: VecDeque<(u64, Arc<Knowledge>)>,
}

impl Learning {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes in the lessons of the next block, and gives its programs that reach further than any before.
    pub fn learn(&mut self, Lessons { yields, discoveries, finders, mut pioneers }: Lessons) -> Vec<String> {
        let Knowledge { bugs, feedback, reached } = &mut self.latest;
        yields.iter().for_each(|(ingredients, gain)| feedback.learn(ingredients, *gain));
        discoveries.into_iter().for_each(|discovery| _ = bugs.learn(discovery));
        pioneers.retain(|(_, sites)| reached.add(sites));
        let pioneers: Vec<_> = pioneers.into_iter().map(|(source, _)| source).collect();
        finders.iter().chain(&pioneers).for_each(|source| feedback.add_seed(source));
        pioneers
    }

    /// Notes that a generation starts at this turn.
    pub fn start_a_generation(&mut self, turn: u64) {
        self.earlier.push_back((turn, Arc::new(self.latest.clone())));
        if self.earlier.len() > 2 {
            self.earlier.pop_front();
        }
    }

    /// What was known when the generation at this turn started.
    pub fn as_of(&self, turn: u64) -> Option<Arc<Knowledge>> {
        self.earlier.iter().find(|(start, _)| *start == turn).map(|(_, knowledge)| Arc::clone(knowledge))
    }

    /// Counts no more failures for the variant with this id.
    pub fn forget(&mut self, id: &str) {
        self.latest.bugs.forget(id);
        self.earlier.iter_mut().for_each(|(_, knowledge)| Arc::make_mut(knowledge).bugs.forget(id));
    }
}
