//! How often each part of a compiler ran, from the profile that a build with `-C instrument-coverage` leaves.

use llvm_profparser::instrumentation_profile::InstrProfReader;
use llvm_profparser::instrumentation_profile::raw_profile::RawInstrProf64;
use rustc_hash::FxHashMap;

/// The bits of a profile's version that are not flags.
const VERSION: u64 = 0xffff_ffff;

/// The counters of one run that are not zero, by their position among all of the binary's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Counters(pub Vec<(u32, u64)>);

impl Counters {
    /// Reads a raw profile. Nine tenths of one describe the binary and are the same in every run, so those are skipped.
    pub(crate) fn read(profile: &[u8]) -> Option<Self> {
        let (body, header) = RawInstrProf64::parse_header(profile).ok()?;
        let function_size = match header.version & VERSION {
            9 | 10 => 64,
            11 => 72,
            _ => return None,
        };
        let start = header.data_len.checked_mul(function_size)?.checked_add(header.binary_ids_len)?;
        let start = usize::try_from(start.checked_add(header.padding_bytes_before_counters)?).ok()?;
        let counts = body.get(start..)?.as_chunks().0.get(..usize::try_from(header.counters_len).ok()?)?;
        let counts = (0..).zip(counts.iter().map(|&bytes| u64::from_ne_bytes(bytes)));
        Some(Self(counts.filter(|&(_, count)| count > 0).collect()))
    }
}

/// Where each function's counters lie in the profiles of one binary.
#[derive(Debug)]
pub(crate) struct Layout {
    pub version: u64,
    /// The position of the first counter, by the hashes of the function's name and of its structure.
    pub starts: FxHashMap<(u64, u64), u32>,
}

impl Layout {
    /// Reads all of a raw profile, in which the counters are in the order of the functions.
    pub fn read(profile: &[u8]) -> Option<Self> {
        let profile = llvm_profparser::parse_bytes(profile).ok()?;
        let (mut starts, mut next) = (FxHashMap::default(), 0);
        for function in profile.records() {
            starts.extend(function.name_hash.zip(function.hash).map(|hashes| (hashes, next)));
            next += function.record.counts.len() as u32;
        }
        Some(Self { version: profile.version()?, starts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A profile of version 10, with one function and these counts.
    fn profile(counts: &[u64]) -> Vec<u8> {
        let header = [0xff6c_7072_6f66_7281, 10, 8, 1, 0, counts.len() as u64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2];
        [&header[..], &[7; 9], counts].concat().into_iter().flat_map(u64::to_ne_bytes).collect()
    }

    #[test]
    fn the_counters_that_ran_are_read_and_a_cut_profile_is_not() {
        let whole = profile(&[0, 5, 0, 1]);
        assert_eq!(Counters::read(&whole), Some(Counters(vec![(1, 5), (3, 1)])));
        assert!((0..whole.len()).all(|length| Counters::read(&whole[..length]).is_none()));
    }
}
