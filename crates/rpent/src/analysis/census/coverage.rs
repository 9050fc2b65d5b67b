//! The soups that a census has counted, of every seed.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ranges::Ranges;
use super::tally::Sample;
use crate::analysis::soup::Seed;
use crate::error::{Error, Result};

/// It has at least one seed, and no soup twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage(BTreeMap<Seed, Ranges>);

impl Coverage {
    pub fn new(seed: Seed) -> Self {
        Self(BTreeMap::from([(seed, Ranges::default())]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seed, &Ranges)> {
        self.0.iter().map(|(&seed, ranges)| (seed, ranges))
    }

    pub fn first_seed(&self) -> Seed {
        *self.0.keys().next().expect("there is a seed")
    }

    /// It saturates.
    pub fn count(&self) -> u64 {
        self.0.values().map(Ranges::count).fold(0, u64::saturating_add)
    }

    pub fn contains(&self, soup: Sample) -> bool {
        self.0.get(&soup.seed).is_some_and(|ranges| ranges.contains(soup.index))
    }

    /// The parts of `soups` that have not been counted.
    #[cfg(feature = "files")]
    pub fn missing(&self, seed: Seed, soups: Range<u64>) -> Vec<Range<u64>> {
        self.0.get(&seed).unwrap_or(&Ranges::default()).missing(soups)
    }

    /// Each range with its seed. Every seed also comes with an empty one, in case it has no other.
    pub fn soups(&self) -> impl Iterator<Item = (Seed, Range<u64>)> {
        self.iter().flat_map(|(seed, ranges)| ranges.iter().chain(Some(0..0)).map(move |soups| (seed, soups)))
    }

    /// Adds soups that are known to be new.
    pub fn add(&mut self, seed: Seed, soups: Range<u64>) {
        self.0.entry(seed).or_default().add(soups);
    }

    /// These soups and some more, unless any would then be here twice.
    pub fn with(&self, more: impl IntoIterator<Item = (Seed, Range<u64>)>) -> Result<Self> {
        let mut all = self.clone();
        for (seed, soups) in more {
            if let Some(index) = all.0.get(&seed).and_then(|ranges| ranges.one_of(&soups)) {
                return Err(Error::invalid(format!("soup {index} of seed {seed} would be counted twice")));
            }
            all.add(seed, soups);
        }
        all.refuse_shared_names()?;
        Ok(all)
    }

    /// Soup 2 of `k_a1` is soup 12 of `k_a`.
    fn refuse_shared_names(&self) -> Result<()> {
        for (seed, ranges) in self.iter() {
            for (stem, digits) in seed.stems() {
                let Some(stems_ranges) = self.0.get(&stem) else { continue };
                let mut renamed = ranges.iter().flat_map(|soups| after_digits(digits, soups));
                if let Some(index) = renamed.find_map(|soups| stems_ranges.one_of(&soups)) {
                    let both = format!("the seeds {stem} and {seed} both have it");
                    return Err(Error::invalid(format!("soup {stem}{index} would be counted twice: {both}")));
                }
            }
        }
        Ok(())
    }
}

/// The numbers that are written as `digits` and then one of `indexes`.
fn after_digits(digits: u64, indexes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    (1..=u64::MAX.ilog10()).filter_map(move |length| {
        let scale = 10u64.pow(length);
        let least = if length == 1 { 0 } else { scale / 10 };
        let base = digits.checked_mul(scale)?;
        Some(base.checked_add(indexes.start.max(least))?..base.saturating_add(indexes.end.min(scale)))
    })
}
