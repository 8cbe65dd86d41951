//! Choices drawn from a fuzzer's bytes. When the bytes run out, every choice is the first and simplest.

use arbitrary::Unstructured;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Fills `bytes` as a function of some numbers.
pub(crate) fn fill<const N: usize>(bytes: &mut [u8], key: [u64; N]) {
    let seed = xxhash_rust::xxh3::xxh3_64(key.map(u64::to_le_bytes).as_flattened());
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(bytes);
}

pub(crate) struct Dice<'a, 'b>(pub &'a mut Unstructured<'b>);

impl Dice<'_, '_> {
    #[inline]
    fn byte(&mut self) -> usize {
        self.0.bytes(1).map_or(0, |bytes| usize::from(bytes[0]))
    }

    /// A number below `bound`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        if bound <= 64 { (self.byte() * bound) >> 8 } else { (((self.byte() << 8) | self.byte()) * bound) >> 16 }
    }

    #[inline]
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    #[inline]
    pub fn chance(&mut self, percent: u8) -> bool {
        (self.byte() * 100) >> 8 >= usize::from(100 - percent)
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn pick_any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// One of the choices, each as likely as its weight. The first must have a weight.
    #[inline]
    pub fn weighted<T: Copy, const N: usize>(&mut self, choices: [(u8, T); N]) -> T {
        let mut roll = self.below(choices.iter().map(|&(weight, _)| usize::from(weight)).sum());
        for (weight, choice) in choices {
            if roll < usize::from(weight) {
                return choice;
            }
            roll -= usize::from(weight);
        }
        choices[0].1
    }
}
