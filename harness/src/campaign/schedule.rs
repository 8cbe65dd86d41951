//! How a campaign's programs are cut into blocks, and which earlier blocks each one learns from.
//!
//! Generated programs for an external compiler come in *series* of blocks. A block starts from what its series knew
//! two *generations* before its own. That is fixed in advance, so it does not matter how many blocks are worked on
//! at once, and seldom must one wait. Shards take whole series. Any other block is a series by itself.

use std::ops::Range;

use hakofuzz_generate::Profile;

use super::programs::Programs;
use crate::results::Shard;

/// The size of a block of texts, or of a series.
const BLOCK: u64 = 64;
/// Blocks for the built-in lowerings start small, so that a short run still keeps every job and shard busy, and
/// double in size after every few.
const FIRST: u64 = 16;
const PER_SIZE: u64 = 2;
const DOUBLINGS: u64 = 8;
/// The length of a series in a run that has no last program. No shard gets to its end.
const ENDLESS: u64 = 1 << 40;

#[derive(Debug, Clone, Copy)]
enum Blocks {
    Growing,
    OfSize(u64),
    /// In series of so many programs.
    InSeries(u64),
}

/// The blocks of one shard, by its turns.
#[derive(Debug, Clone, Copy)]
pub(super) struct Schedule {
    blocks: Blocks,
    count: u64,
    shard: Shard,
}

impl Schedule {
    pub fn new(programs: Programs, profile: Profile, shard: Shard) -> Self {
        let (blocks, count) = match programs {
            Programs::Generated { count, .. } if profile == Profile::Broad => (Blocks::Growing, count),
            Programs::Generated { count, .. } => (Blocks::InSeries(count.map_or(ENDLESS, series_length)), count),
            Programs::Files(files) => (Blocks::OfSize(1), Some(files.len() as u64)),
            Programs::Listed(texts) => (Blocks::OfSize(BLOCK), Some(texts.len() as u64)),
        };
        Self { blocks, count: count.unwrap_or(u64::MAX), shard }
    }

    /// The numbers of the programs in a block. Empty past the last.
    pub fn programs(self, turn: u64) -> Range<u64> {
        let series = self.shard.block(turn / self.blocks_in_a_series());
        let range = match self.blocks {
            Blocks::Growing => start_of_a_growing_block(series)..start_of_a_growing_block(series + 1),
            Blocks::OfSize(size) => size * series..size * (series + 1),
            Blocks::InSeries(length) => {
                let start = length * series + BLOCK * self.position(turn);
                start..(start + BLOCK).min(length * (series + 1))
            }
        };
        range.start..range.end.min(self.count)
    }

    fn blocks_in_a_series(self) -> u64 {
        if let Blocks::InSeries(length) = self.blocks { length.div_ceil(BLOCK) } else { 1 }
    }

    fn position(self, turn: u64) -> u64 {
        turn % self.blocks_in_a_series()
    }

    /// How many programs come before this one in its run. In a run without an end, each shard counts for itself.
    pub fn place_of(index: u64) -> usize {
        (index % ENDLESS) as usize
    }

    pub fn starts_a_series(self, turn: u64) -> bool {
        self.position(turn) == 0
    }

    pub fn starts_a_generation(self, turn: u64) -> bool {
        generations(self.position(turn)).1 == self.position(turn)
    }

    /// The turn before which are all blocks that this one learns from. None if it starts with nothing known.
    pub fn learns_up_to(self, turn: u64) -> Option<u64> {
        let (before, _) = generations(self.position(turn));
        (before > 0).then(|| turn - self.position(turn) + before)
    }
}

/// Longer series learn more, and there must be enough of them for the shards of such a run.
fn series_length(count: u64) -> u64 {
    (count / 8).min(16 * count.isqrt()).max(FIRST)
}

/// Where the generation of a block in a series starts, after where the one before does. Generations grow, which lets more
/// jobs work at once, as there is less and less to learn.
fn generations(position: u64) -> (u64, u64) {
    let (mut before, mut start) = (0, 0);
    loop {
        let next = start + (start / 16).clamp(2, 256);
        if position < next {
            return (before, start);
        }
        (before, start) = (start, next);
    }
}

fn start_of_a_growing_block(block: u64) -> u64 {
    let doublings = (block / PER_SIZE).min(DOUBLINGS);
    FIRST * PER_SIZE * ((1 << doublings) - 1) + (block - doublings * PER_SIZE) * (FIRST << doublings)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn schedule(count: u64, profile: Profile, shard: &str) -> Schedule {
        Schedule::new(Programs::generated(0, count), profile, shard.parse().unwrap())
    }

    /// Each block, with the last block that it learns from.
    fn blocks(schedule: Schedule) -> Vec<(Range<u64>, Option<Range<u64>>)> {
        let teacher = |turn| schedule.learns_up_to(turn).map(|end| schedule.programs(end - 1));
        (0..).map(|turn| (schedule.programs(turn), teacher(turn))).take_while(|(block, _)| !block.is_empty()).collect()
    }

    #[test]
    fn built_in_blocks_stop_growing_and_learn_from_none() {
        let all = blocks(schedule(1_000_000, Profile::Broad, "1/1"));
        assert_eq!((&all[0].0, all[100].0.clone().count()), (&(0..16), 4096));
        assert!(all.iter().all(|(_, teacher)| teacher.is_none()));
    }

    #[test]
    fn a_block_learns_from_all_but_the_latest_of_its_series() {
        let series = schedule(1_000_000, Profile::Hakorune, "1/1");
        let known = [0, 3, 4, 5, 6, 100, 249, 250, 254].map(|turn| series.learns_up_to(turn));
        assert_eq!(known, [None, None, Some(2), Some(2), Some(4), Some(92), Some(231), None, Some(252)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn shards_share_out_the_same_blocks_which_hold_each_program_once(count in 0..30_000_u64, shards in 1..7_u32, is_built_in: bool) {
            let profile = if is_built_in { Profile::Broad } else { Profile::Hakorune };
            let whole = blocks(schedule(count, profile, "1/1"));
            prop_assert!(whole.iter().flat_map(|(block, _)| block.clone()).eq(0..count));
            let parts = (1..=shards).flat_map(|shard| blocks(schedule(count, profile, &format!("{shard}/{shards}"))));
            let mut parts: Vec<_> = parts.collect();
            parts.sort_by_key(|(block, _)| block.start);
            prop_assert_eq!(parts, whole);
        }
    }
}
