//! Learns, a program at a time, how likely an outcome is given a program's ingredients.
//!
//! This is logistic regression on hashed features. It uses only arithmetic that every machine rounds alike, so that
//! a run is the same everywhere.

use serde::{Deserialize, Serialize};

use crate::ingredients::Ingredients;

/// A weight of 1 is stored as this.
const UNIT: f64 = 256.0;
/// How far one wholly wrong prediction moves each of its weights.
const RATE: f64 = 0.06;
/// The score of a program of which nothing is known, which gives a chance of about a tenth.
const PRIOR: f64 = -1.3;

/// The weight of each ingredient. Those past the end are 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Predictor(Vec<i16>);

impl Predictor {
    /// The chance of the outcome, between 0 and 1.
    pub fn chance(&self, ingredients: &Ingredients) -> f64 {
        let weights = ingredients.slots().filter_map(|slot| self.0.get(slot));
        let score = PRIOR + weights.map(|&weight| f64::from(weight)).sum::<f64>() / UNIT;
        0.5 + 0.5 * score / (1.0 + score * score).sqrt()
    }

    pub fn learn(&mut self, ingredients: &Ingredients, has_happened: bool) {
        let error = f64::from(u8::from(has_happened)) - self.chance(ingredients);
        let step = (error * RATE * UNIT).round() as i16;
        self.0.resize(Ingredients::SLOTS, 0);
        ingredients.slots().for_each(|slot| self.0[slot] = self.0[slot].saturating_add(step));
    }
}
