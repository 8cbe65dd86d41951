//! How often each ingredient has been put to the compiler.

use serde::{Deserialize, Serialize};

use crate::ingredients::Ingredients;

/// The count of each ingredient. Those past the end are 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tried(Vec<u32>);

impl Tried {
    pub fn add(&mut self, ingredients: &Ingredients) {
        self.0.resize(Ingredients::SLOTS, 0);
        ingredients.slots().for_each(|slot| self.0[slot] = self.0[slot].saturating_add(1));
    }

    /// How much a program would add. An ingredient counts the less, the more often it has been tried.
    pub fn novelty(&self, ingredients: &Ingredients) -> f64 {
        ingredients.slots().map(|slot| 1.0 / (f64::from(self.0.get(slot).copied().unwrap_or(0)) + 3.0)).sum()
    }
}
