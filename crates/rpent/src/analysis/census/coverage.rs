//! The soups that a census has counted, of every seed.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ranges::Ranges;
use super::tally::SoupId;
use crate::analysis::soup::Seed;
use crate::error::{Error, Result};

/// It has no soup twice. Every seed has soups, except that it starts as one seed with none.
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

    pub fn contains(&self, soup: SoupId) -> bool {
        self.0.get(&soup.seed).is_some_and(|ranges| ranges.contains(soup.index))
    }

    /// The parts of `soups` that have not been counted.
    #[cfg(feature = "files")]
    pub fn missing(&self, seed: Seed, soups: Range<u64>) -> Vec<Range<u64>> {
        self.0.get(&seed).unwrap_or(&Ranges::default()).missing(soups)
    }

    /// Each range with its seed.
    pub fn soups(&self) -> impl Iterator<Item = (Seed, Range<u64>)> {
        self.iter().flat_map(|(seed, ranges)| ranges.iter().map(move |soups| (seed, soups)))
    }

    /// Adds soups that are known to be new.
    pub fn add(&mut self, seed: Seed, soups: Range<u64>) {
        if soups.is_empty() {
            return;
        }
        if self.soups().next().is_none() {
            self.0.clear();
        }
        self.0.entry(seed).or_default().add(soups);
    }

    /// Fails if one of these soups is here, even under another name: soup 2 of `k_a1` is soup 12 of `k_a`.
    pub fn refuse_overlap(&self, seed: Seed, soups: &Range<u64>) -> Result<()> {
        let counted = |seed: Seed, soups: &Range<u64>| self.0.get(&seed)?.one_of(soups);
        if let Some(index) = counted(seed, soups) {
            return Err(Error::invalid(format!("soup {index} of seed {seed} would be counted twice")));
        }
        let shared = |stem: Seed, longer: Seed, index: u64| {
            let both = format!("the seeds {stem} and {longer} both have it");
            Err(Error::invalid(format!("soup {stem}{index} would be counted twice: {both}")))
        };
        for (stem, digits) in seed.stems() {
            if let Some(index) = after_digits(digits, soups.clone()).find_map(|renamed| counted(stem, &renamed)) {
                return shared(stem, seed, index);
            }
        }
        for (&longer, ranges) in self.0.range(seed..).take_while(|(longer, _)| longer.starts_with(&seed)) {
            let Some((_, digits)) = longer.stems().into_iter().find(|&(stem, _)| stem == seed) else { continue };
            let renamed = ranges.iter().flat_map(|counted| after_digits(digits, counted));
            let mut common = renamed.map(|renamed| renamed.start.max(soups.start)..renamed.end.min(soups.end));
            if let Some(common) = common.find(|common| !common.is_empty()) {
                return shared(seed, longer, common.start);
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
